// Small things that several parts of the review show.

import { box, button, make } from "../dom.js";
import { paint } from "../entity-types.js";
import { status } from "../status.js";
import { directionOf } from "../text.js";

const BRIEF_CHARACTERS = 30;
const NARROW = matchMedia("(width < 60rem)");

/**
 * A line of a concordance: the name in the middle, between its words.
 * @param {InContext} mention
 * @param {string} type or "" for words that are no name yet.
 * @param {boolean} isBrief for a place where the line would wrap many times.
 */
export function inContext({ before, text, after }, type, isBrief = NARROW.matches) {
  const whole = before + text + after;
  if (isBrief && before.length > BRIEF_CHARACTERS) {
    before = `… ${before.slice(-BRIEF_CHARACTERS).replace(/^\S*\s(?=\S)/, "")}`;
  }
  if (isBrief && after.length > BRIEF_CHARACTERS) {
    after = `${after.slice(0, BRIEF_CHARACTERS).replace(/(?<=\S)\s\S*$/, "")} …`;
  }
  const name = make("mark", {}, text);
  return make(
    "span",
    { className: "in-context", dir: directionOf(whole), lang: "", title: whole },
    make("span", { className: "before" }, make("span", {}, before)),
    type ? paint(name, type) : name,
    make("span", { className: "after" }, make("span", {}, after)),
  );
}

/**
 * A button for each of the project's types.
 * @param {(type: string) => void} choose
 * @param {{ withKeys?: boolean }} [options]
 */
export function typeButtons(choose, { withKeys = false } = {}) {
  return status.settings.types.map((type, position) => {
    const key = withKeys && position < 9 ? String(position + 1) : undefined;
    const choice = button("", () => choose(type), { className: "type-button", key });
    choice.prepend(make("bdi", {}, type));
    return paint(choice, type);
  });
}

/**
 * A button that lets the user choose one file.
 * @param {string} label
 * @param {HTMLElement} zone a file that is dropped here is taken too, and not as a document.
 * @param {(file: File) => unknown} take
 */
export function fileButton(label, zone, take) {
  zone.ondrop = (event) => {
    const [file] = event.dataTransfer?.files ?? [];
    event.preventDefault();
    if (file) take(file);
  };
  const input = make("input", { type: "file", hidden: true });
  input.onchange = () => {
    const [file] = input.files ?? [];
    input.value = "";
    if (file) take(file);
  };
  return box(
    "line",
    input,
    button(label, () => input.click()),
  );
}

/** @param {string} text a user's, which may run the other way than the words around it. */
export function written(text) {
  return make("bdi", { lang: "" }, text);
}
