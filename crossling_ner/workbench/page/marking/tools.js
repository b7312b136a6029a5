// The buttons under the sentence that change its marks.

import { box, button, fill, make } from "../dom.js";
import { COMMON_TYPES, paint } from "../entity-types.js";
import { status } from "../status.js";
import { directionOf } from "../text.js";

/** @import { Draft } from "./draft.js" */

/**
 * @param {Draft} draft
 * @param {() => void} onChange is called when a button has changed it.
 * @returns the element, and `draw`, which brings it up to date with the draft.
 */
export function markingTools(draft, onChange) {
  /** @param {() => void} change */
  const andShow = (change) => () => {
    change();
    onChange();
  };

  const typeButtons = status.settings.types.map((type, position) => {
    const choice = button(
      "",
      andShow(() => draft.mark(type)),
      { className: "type-button" },
    );
    const meaning = COMMON_TYPES.get(type);
    choice.value = choice.title = type;
    fill(
      choice,
      position < 9 && make("kbd", { ariaHidden: "true" }, String(position + 1)),
      make("bdi", {}, type),
      meaning && make("small", {}, meaning),
    );
    return paint(choice, type);
  });
  const remove = button(
    "Remove mark",
    andShow(() => draft.unmark()),
    { className: "plain", key: "Del" },
  );

  /** @param {"start" | "end"} edge */
  const nudgers = (edge) => {
    const arrow = (/** @type {1 | -1} */ step) => {
      const nudge = button(
        step > 0 ? "›" : "‹",
        andShow(() => draft.nudge(edge, step, "letters")),
      );
      nudge.title = `Move the ${edge} one letter ${step > 0 ? "on" : "back"}`;
      nudge.ariaLabel = nudge.title;
      return nudge;
    };
    return box("nudgers", arrow(-1), edge, arrow(1));
  };
  // The arrows mirror themselves in a right-to-left sentence.
  const fine = box("fine", nudgers("start"), nudgers("end"));
  fine.dir = directionOf(draft.sentence.text);
  const said = make("p", { className: "said", role: "status" });

  function draw() {
    const { selection, selectedMark } = draft;
    for (const choice of typeButtons) {
      choice.disabled = !selection;
      choice.ariaPressed = String(choice.value === selectedMark?.type);
    }
    remove.hidden = !selection || !draft.marksOver(selection).length;
    fine.hidden = !selection;
    if (!selection) return fill(said, hint(draft));
    const covered = draft.marksOver(selection).length;
    const choose = covered > 1 ? `: choose a type to join ${covered} marks.` : ": choose its type.";
    const state = selectedMark ? ` is marked ${selectedMark.type}.` : choose;
    fill(said, make("bdi", {}, draft.textOf(selection)), state);
  }

  return {
    element: box("tools", box("types", ...typeButtons), box("selected", said, fine, remove)),
    draw,
  };
}

/** @param {Draft} draft */
function hint({ marks, sentence }) {
  if (marks.some((mark) => mark.suggested)) {
    return "Dashed marks are suggestions. Correct any that are wrong, add what is missing, then accept.";
  }
  if (sentence.held_out && sentence.status !== "confirmed" && status.settings.assist) {
    return "This sentence tests the model, so nothing is suggested. Mark every name yourself.";
  }
  return "Click or drag over a name, then choose its type. Accept when none is left unmarked.";
}
