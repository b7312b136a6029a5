// Earlier sentences that want another look: for a type that came later, or for a change not saved.

import { send } from "../api.js";
import { box, button, counted, fill, make } from "../dom.js";
import { status, untilAnswered, watchStatus } from "../status.js";
import { leftUnsaved } from "./unsent.js";

/** @import { Desk } from "./desk.js" */

/** After a search, the next waits this many times as long as that took. */
const REST = 10;

/** @type {Set<number>} Sentences that this tab has offered, and the user has put off. */
const putOff = new Set();

/**
 * @param {Desk} desk
 * @param {AbortSignal} signal
 * @returns the element, and `draw`, to be called when the desk has changed.
 */
export function reminders(desk, signal) {
  const element = box("reminders");
  /** @type {Revisits} */
  let revisits = { types: [], sentences: [] };
  let searchedAt = "";
  let restUntil = 0;

  async function search() {
    const start = Date.now();
    restUntil = Number.POSITIVE_INFINITY;
    try {
      revisits = await send("GET", "revisits");
    } finally {
      restUntil = Date.now() + REST * (Date.now() - start);
    }
    // A notice would move the text under the user's hand, so it waits for the next sentence.
    if (!desk.draft?.selection && !desk.draft?.isChanged) draw();
  }

  function lateTypes() {
    if (desk.isRevisiting) {
      const words = make("p", {}, `Going over earlier sentences: ${desk.queue.length + 1} left.`);
      return box(
        "notice",
        words,
        button("Stop", () => desk.revisit([]).then(search)),
      );
    }
    const offered = revisits.sentences.filter((id) => !putOff.has(id));
    const go = () => {
      revisits = { types: [], sentences: [] };
      return desk.revisit(offered);
    };
    const later = () => {
      for (const id of offered) putOff.add(id);
      draw();
    };
    const words = `${counted(offered.length, "earlier sentence")} may have an unmarked `;
    return (
      offered.length > 0 &&
      box(
        "notice",
        make("p", {}, words, make("bdi", {}, revisits.types.join(" or ")), "."),
        box("line", button("Go over them", go), button("Not now", later, { className: "plain" })),
      )
    );
  }

  function draw() {
    const unsaved = leftUnsaved().filter((id) => id !== desk.draft?.sentence.id);
    const words = `You changed ${counted(unsaved.length, "sentence")} and did not accept the change.`;
    const show = button("Show", () => desk.open(unsaved[0]));
    fill(element, unsaved.length ? box("notice warning", make("p", {}, words), show) : lateTypes());
  }

  watchStatus(() => {
    const { settings, counts, learning } = status;
    const now = JSON.stringify([settings.types, counts, learning.state]);
    if (now === searchedAt || Date.now() < restUntil) return;
    searchedAt = now;
    untilAnswered(search, signal);
  }, signal);
  return { element, draw };
}
