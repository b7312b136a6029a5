// Setting a project up, and changing it later.

import { intakes, isAddingFiles } from "../adding/intake.js";
import { explain } from "../api.js";
import { box, button, fill, make, menu, quiet } from "../dom.js";
import { changeSettings, status, watchPart } from "../status.js";
import { fileSection } from "./files.js";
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
    if (!(await types.addOwn())) return fill(missing, "Mend or clear the new type's name first.");
    try {
      await changeSettings({ language: language.value });
    } catch (error) {
      return fill(missing, explain(error));
    }
    if (location.hash === "#/mark") window.dispatchEvent(new Event("hashchange"));
    else location.assign("#/mark");
  }

  fill(
    main,
    make("h1", {}, hasStarted ? "Your project" : "Find every name in your documents"),
    quiet(
      "You mark the names in a few hundred sentences. A model learns from you as you go, " +
        "and finds the rest. Your texts stay on the computer that runs this program.",
    ),
    step(1, "Add your documents", documents(signal)),
    step(
      2,
      "Say what to look for",
      make("label", { className: "field" }, "Language", language),
      box("field", "Types of name", types.element),
    ),
    step(
      3,
      "Bring what you already have, if anything",
      box("pair", nameList(signal), taggedFiles(signal)),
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

/** @param {AbortSignal} signal */
function documents(signal) {
  const invitation =
    "Drop files or a folder here: text, Word, PDF, web pages, spreadsheets or transcripts.";
  const pasted = make("textarea", { rows: 5, dir: "auto", ariaLabel: "Text to add" });
  const addPasted = async () => {
    // Under one name, each text could be taken for a new version of the last.
    const opening = (pasted.value.match(/[\p{L}\p{M}\p{N}]{1,20}/gu) ?? []).slice(0, 4).join(" ");
    const upload = { name: `Pasted text, ${opening}.txt`, file: new Blob([pasted.value]) };
    if (await intakes.documents.add([upload])) pasted.value = "";
  };
  const form = box("stack", pasted, box("line", button("Add this text", addPasted)));
  return box(
    "stack",
    fileSection("documents", invitation, signal),
    make("details", {}, make("summary", {}, "Or paste some text"), form),
  );
}

/** @param {AbortSignal} signal */
function nameList(signal) {
  const invitation = "A name on each line, or a table of names and their types.";
  return box("stack", make("h3", {}, "A list of names"), fileSection("names", invitation, signal));
}

/** @param {AbortSignal} signal */
function taggedFiles(signal) {
  const invitation = "From a spreadsheet, Label Studio, doccano, CoNLL and others.";
  const heading = make("h3", {}, "Sentences already tagged");
  return box("stack", heading, fileSection("tagged", invitation, signal));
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
