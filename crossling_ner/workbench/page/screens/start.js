// Setting a project up, and changing it later.

import { explain } from "../api.js";
import { box, button, fill, make, menu, quiet } from "../dom.js";
import { typeOptions } from "../entity-types.js";
import { changeSettings, status, watchPart } from "../status.js";
import { fileSection, isAddingFiles } from "./files.js";
import { typeChooser } from "./type-chooser.js";

/** @import { Child } from "../dom.js" */

/** @type {Record<string, string>} */
const BASES = {
  open: "many languages; may be passed on",
  africa: "African languages; not for commercial use",
};

/**
 * @param {HTMLElement} main
 * @param {AbortSignal} signal
 */
export function startScreen(main, signal) {
  const hasStarted = Boolean(status.settings.language);
  const language = make("input", {
    value: status.settings.language,
    placeholder: "Such as Swahili",
    maxLength: 40,
    dir: "auto",
  });
  const types = typeChooser(signal);
  const missing = make("p", { className: "note", role: "alert" });

  async function start() {
    if (isAddingFiles()) return fill(missing, "Wait until your files have been read.");
    const { open, confirmed, skipped } = status.counts;
    if (open + confirmed + skipped === 0) return fill(missing, "Add at least one document first.");
    if (!language.value.trim()) {
      language.focus();
      return fill(missing, "Name the language first.");
    }
    await types.addOwn();
    try {
      await changeSettings({ language: language.value });
    } catch (error) {
      return fill(missing, explain(error));
    }
    if (location.hash === "#/mark") window.dispatchEvent(new Event("hashchange"));
    else location.assign("#/mark");
  }

  // A file that misses its target would otherwise open in place of this page.
  for (const name of ["dragover", "drop"]) {
    window.addEventListener(name, (event) => event.preventDefault(), { signal });
  }
  fill(
    main,
    make("h1", {}, hasStarted ? "Your project" : "Find every name in your documents"),
    quiet(
      "You mark the names in a few hundred sentences. A model learns from you as you go, " +
        "and finds the rest. Your texts stay on the computer that runs this program.",
    ),
    step(1, "Add your documents", documents()),
    step(
      2,
      "Say what to look for",
      make("label", { className: "field" }, "Language", language),
      box("field", "Types of name", types.element),
    ),
    step(
      3,
      "Bring what you already have, if anything",
      box("pair", nameList(signal), taggedFiles()),
    ),
    box(
      "go",
      missing,
      button(hasStarted ? "Carry on marking" : "Start marking", start, { className: "primary" }),
    ),
    moreChoices(signal),
  );
}

/**
 * @param {number} number
 * @param {string} title
 * @param {...Child} contents
 */
function step(number, title, ...contents) {
  const heading = make("h2", {}, make("span", { className: "number" }, String(number)), title);
  return make("section", { className: "card stack" }, heading, ...contents);
}

function documents() {
  const section = fileSection(
    "documents",
    "Drop files or a folder here: text, Word, PDF, web pages or spreadsheets.",
  );
  const pasted = make("textarea", { rows: 5, dir: "auto", ariaLabel: "Text to add" });
  const addPasted = async () => {
    const upload = { name: "Pasted text.txt", file: new Blob([pasted.value]) };
    if (await section.add([upload])) pasted.value = "";
  };
  const form = box("stack", pasted, box("line", button("Add this text", addPasted)));
  return box(
    "stack",
    section.element,
    make("details", {}, make("summary", {}, "Or paste some text"), form),
  );
}

/** @param {AbortSignal} signal */
function nameList(signal) {
  const typeChoice = make("label", { className: "quiet line" });
  const type = () => typeChoice.querySelector("select")?.value ?? "";
  const showTypes = () =>
    fill(typeChoice, "Type", menu("Type of the listed names", typeOptions("as the list says")));
  watchPart(() => status.settings.types, showTypes, signal);
  const invitation = "Two columns, name and type. For names alone, choose their type first.";
  return box(
    "stack",
    box("line spread", make("h3", {}, "A list of names"), typeChoice),
    fileSection("names", invitation, { type }).element,
  );
}

function taggedFiles() {
  const invitation = "From a spreadsheet, Label Studio, doccano, CoNLL and others.";
  return box(
    "stack",
    box("line spread", make("h3", {}, "Sentences already tagged")),
    fileSection("tagged", invitation).element,
  );
}

/** @param {AbortSignal} signal */
function moreChoices(signal) {
  /**
   * @param {"assist" | "learn_unasked"} name
   * @param {string} label
   */
  const tick = (name, label) => {
    const input = make("input", { type: "checkbox", checked: status.settings[name] });
    input.onchange = () => changeSettings({ [name]: input.checked });
    return make("label", { className: "line" }, input, label);
  };
  const choices = box("stack");
  const show = () => {
    const options = status.bases.map(
      (name) => /** @type {[string, string]} */ ([name, `${name}: ${BASES[name]}`]),
    );
    const base = menu("Base model", options, () => changeSettings({ base: base.value }));
    base.value = status.settings.base;
    fill(
      choices,
      make("label", { className: "line" }, "The model starts from", base),
      tick("assist", "Choose the most useful sentences for me, and suggest marks"),
      tick("learn_unasked", "Learn while I work (turn this off to spare the battery)"),
    );
  };
  watchPart(
    () => [status.settings.base, status.settings.assist, status.settings.learn_unasked],
    show,
    signal,
  );
  return make("details", { className: "choices" }, make("summary", {}, "More choices"), choices);
}
