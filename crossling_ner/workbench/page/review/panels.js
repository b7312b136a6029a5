// What the card asks before a verdict that needs more than a key.

import { box, button, fill, make, quiet } from "../dom.js";
import { paint } from "../entity-types.js";
import { directionOf } from "../text.js";

/** @import { Child } from "../dom.js" */
/** @typedef {{ title: string, body: Child[], focus: HTMLElement, save?: () => unknown }} Panel */

/**
 * @param {string} heading
 * @param {(text: string) => unknown} save
 * @returns {Panel}
 */
export function headingPanel(heading, save) {
  const input = make("input", { ariaLabel: "Heading", dir: "auto", lang: "", value: heading });
  const title = "What should this row be called?";
  return { title, body: [input], focus: input, save: () => save(input.value) };
}

/**
 * A search whose results are chosen by a click, or with the arrows and Enter.
 * @template Item
 * @param {string} title
 * @param {(query: string) => Promise<Item[]>} find
 * @param {(item: Item) => Child[]} describe
 * @param {(item: Item) => unknown} choose
 * @returns {Panel}
 */
export function choicePanel(title, find, describe, choose) {
  const choices = box("panel-choices");
  let position = 0;
  let searching = Promise.resolve();

  const buttons = () => [...choices.querySelectorAll("button")];
  const point = (/** @type {number} */ wanted) => {
    const all = buttons();
    position = Math.max(0, Math.min(wanted, all.length - 1));
    for (const each of all) each.ariaCurrent = each === all[position] ? "true" : null;
    all[position]?.scrollIntoView({ block: "nearest" });
  };
  async function search() {
    const query = input.value;
    const found = await find(query);
    if (query !== input.value) return;
    const offer = (/** @type {Item} */ item) =>
      make("button", { type: "button", onclick: () => choose(item) }, ...describe(item));
    fill(choices, ...found.map(offer), !found.length && query && quiet("Nothing matches."));
    point(0);
  }
  const input = make("input", { ariaLabel: title, placeholder: "Type to search", dir: "auto" });
  input.oninput = () => {
    searching = search();
  };
  input.onkeydown = async (event) => {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    event.preventDefault();
    await searching;
    if (event.key === "Enter") buttons()[position]?.click();
    else point(position + (event.key === "ArrowDown" ? 1 : -1));
  };
  searching = search();
  return { title, body: [input, choices], focus: input };
}

/**
 * One mention, whose start and end move by words. The field below it takes any other edge.
 * @param {InContext} mention
 * @param {string} type
 * @param {(text: string) => unknown} save
 * @returns {Panel}
 */
export function edgesPanel({ before, text, after }, type, save) {
  const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
  const [earlier, own, later] = [before.replace(/^…/, ""), text, after.replace(/…$/, "")].map(
    (part) => [...segmenter.segment(part)].map(({ segment }) => segment),
  );
  const pieces = [...earlier, ...own, ...later];
  let [first, last] = [earlier.length, earlier.length + own.length - 1];

  /** The word beside the one at `position`, or that one if there is none. */
  const beside = (/** @type {number} */ position, /** @type {number} */ step) => {
    let next = position + step;
    while (pieces[next]?.trim() === "") next += step;
    return pieces[next] ? next : position;
  };
  /** A word outside the name is taken in, and one inside is left out. */
  function toggle(/** @type {number} */ position) {
    if (position < first) first = position;
    else if (position > last) last = position;
    else if (position - first <= last - position) first = Math.min(last, beside(position, 1));
    else last = Math.max(first, beside(position, -1));
    draw();
  }
  function draw() {
    const words = pieces.map((piece, position) =>
      piece.trim() ? make("span", { onclick: () => toggle(position) }, piece) : piece,
    );
    const name = paint(make("mark", {}, ...words.slice(first, last + 1)), type);
    fill(line, ...words.slice(0, first), name, ...words.slice(last + 1));
    input.value = name.textContent ?? "";
  }

  const dir = directionOf(pieces.join(""));
  const input = make("input", { ariaLabel: "The name", dir, lang: "" });
  const line = make("p", { className: "edges", dir, lang: "", tabIndex: 0 });
  line.onkeydown = (event) => {
    if (!["ArrowLeft", "ArrowRight"].includes(event.key) || event.altKey) return;
    event.preventDefault();
    const step = (event.key === "ArrowRight") === (dir === "ltr") ? 1 : -1;
    if (event.shiftKey) first = Math.min(last, beside(first, step));
    else last = Math.max(first, beside(last, step));
    draw();
  };
  draw();
  const help = quiet(
    "Click a word to take it in or leave it out. ← → move the end, and with Shift the start. " +
      "To leave out part of a word, change the name here:",
  );
  return {
    title: "Where does the name start and end?",
    body: [line, help, input],
    focus: line,
    save: () => save(input.value),
  };
}

/**
 * @param {Panel} panel
 * @param {() => void} close
 */
export function panelElement({ title, body, save }, close) {
  const cancel = button("Cancel", close, { className: "plain", key: "Esc" });
  const keep = save && button("Save", save, { className: "primary", key: "Enter" });
  const element = box("panel stack", make("h3", {}, title), ...body, box("line", keep, cancel));
  element.onkeydown = (event) => {
    const isOnButton = event.target instanceof HTMLButtonElement;
    if (event.isComposing) return;
    if (event.key === "Escape") close();
    else if (event.key === "Enter" && !isOnButton) save?.();
    event.stopPropagation();
  };
  return element;
}
