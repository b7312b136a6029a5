// Asking how one file is to be read. The answer is never kept for files that come later.

import { box, button, counted, make } from "../dom.js";

/** @import { intakes, Note } from "./intake.js" */
/** @typedef {(typeof intakes)[FileKind]} Intake */

/**
 * The first of the intake's questions.
 * @param {Intake} intake
 */
export function questionForm(intake) {
  const [{ upload, question }, ...rest] = intake.questions;
  const { option, prompt, choices } = question;
  const type = option === "tier" ? "checkbox" : "radio";
  const inputs = choices.map(({ value }) => make("input", { type, name: option, value }));
  const rows = choices.map(({ label, preview }, n) =>
    make(
      "label",
      { className: "choice" },
      inputs[n],
      make("bdi", { className: preview ? "quiet" : "" }, label),
      preview && make("bdi", { className: "preview", lang: "" }, preview),
    ),
  );
  const picked = () => inputs.filter(({ checked }) => checked).map(({ value }) => value);
  const alike = rest.filter((other) => other.question.option === option);
  const forAll = make("input", { type: "checkbox" });
  const uploads = () => [upload, ...(forAll.checked ? alike.map((other) => other.upload) : [])];
  const add = button("Add it", () => intake.settle(uploads(), { [option]: picked().join(",") }), {
    className: "primary",
  });
  add.disabled = true;
  return make(
    "form",
    { className: "file-question stack", onchange: () => (add.disabled = !picked().length) },
    make("p", {}, make("b", {}, make("bdi", {}, upload.name), " is not added yet. "), prompt),
    box("file-choices", ...rows),
    alike.length > 0 &&
      make(
        "label",
        { className: "quiet" },
        forAll,
        ` Do the same with the ${counted(alike.length, "other file")} that I would be asked this about`,
      ),
    box(
      "line",
      add,
      button("Leave it out", () => intake.settle(uploads(), null), { className: "plain" }),
    ),
  );
}

/**
 * A note on a file. Where it names one of the readers' rarer options, that can be typed under it.
 * @param {Intake} intake
 * @param {Note} note
 */
export function noteItem(intake, { text, upload }) {
  if (!/ \(?--[a-z]|`[a-z_]+`/.test(text)) return make("li", {}, text);
  const options = make("input", { ariaLabel: "Option", spellcheck: false });
  const again = button("Read it again", () => intake.settle([upload], { options: options.value }));
  const summary = make("summary", {}, "Give an option for this file");
  return make("li", {}, text, make("details", {}, summary, box("line", options, again)));
}
