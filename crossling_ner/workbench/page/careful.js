// The careful model: the offer of it, its download, and whether it is the one in use.

import { explain, send } from "./api.js";
import { box, button, counted, fill, make, quiet } from "./dom.js";
import { refreshStatus, status, untilAnswered, watchPart } from "./status.js";

const WHAT_IT_IS =
  "It often finds more names, above all in a script without capitals, or with types of your own.";
const IF_NEEDLESS = "Your score is already high, so it has little to add.";

/** @type {Partial<Record<CarefulState, string>>} */
const OUTCOMES = {
  waiting: "It is on this computer, and will be tried in the next round of learning.",
  better:
    "It does better on your sentences than the quick model alone, and is in use. The curve's " +
    "earlier points may be those of the quick model.",
  "no better":
    "It does no better on your sentences, so the quick model is in use. It is tried again in " +
    "each round, which makes learning slower.",
};

/** @param {boolean} wanted */
async function answer(wanted) {
  await send("PUT", "careful", { wanted });
  await refreshStatus();
}

/** @param {number} seconds */
function roughly(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 50) return "under a minute";
  if (minutes >= 90) return `about ${counted(Math.round(minutes / 60), "hour")}`;
  return `about ${counted(minutes < 15 ? minutes : 5 * Math.round(minutes / 5), "minute")}`;
}

/** @param {number} bytes */
function sizeOf(bytes) {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)}\u00a0GB` : `${Math.ceil(bytes / 1e6)}\u00a0MB`;
}

/** What it will take on this computer, and the button that accepts. */
async function terms() {
  /** @type {CarefulCosts} */
  const { bytes, learning, reading } = await send("GET", "careful");
  const download = bytes
    ? `It is a download of ${sizeOf(bytes)}, once; your text stays here. `
    : "";
  const words =
    `${download}On this computer it will take ${roughly(learning)} to learn and ` +
    `${roughly(reading)} to read your documents, while you carry on.`;
  const label = bytes ? "Download and try it" : "Try it";
  return { words, accept: button(label, () => answer(true), { className: "primary" }) };
}

/**
 * The offer in short, until it is answered. It is made only as a screen opens, so that nothing
 * moves under the user's hand.
 * @param {AbortSignal} signal
 */
export function carefulOffer(signal) {
  const notice = make("div", { className: "notice offer", hidden: true });
  const isOpen = () => status.careful.state === "offered";
  async function show() {
    const decline = button("No thanks", () => answer(false));
    const title = make("b", {}, "A more careful model often finds more names. ");
    fill(notice, make("p", {}, title, "Working out how long it would take on this computer…"));
    const { words, accept } = await terms();
    fill(notice, make("p", {}, title, words), box("line", accept, decline));
    watchPart(isOpen, () => (notice.hidden ||= !isOpen()), signal);
  }
  if (isOpen() && !status.careful.error) {
    notice.hidden = false;
    untilAnswered(show, signal);
  }
  return notice;
}

/**
 * How things stand with it, and the way to change one's mind.
 * @param {AbortSignal} signal
 */
export function carefulCard(signal) {
  const card = make("section", { className: "card stack" });
  const bar = make("progress", { ariaLabel: "Downloading" });
  const decline = (/** @type {string} */ label) => button(label, () => answer(false));

  async function parts() {
    const { state, error } = status.careful;
    if (state === "downloading") {
      const note = quiet("Downloading. You can carry on marking.");
      return [box("line", bar, note, decline("Stop"))];
    }
    if (OUTCOMES[state]) {
      return [make("p", {}, OUTCOMES[state]), box("line", decline("Use only the quick model"))];
    }
    const { words, accept } = await terms();
    const worth = state === "needless" ? IF_NEEDLESS : WHAT_IT_IS;
    return [
      make("p", {}, `${worth} ${words} Whichever model does better is then used.`),
      error &&
        make("p", { className: "note", role: "alert" }, `The download failed. ${explain(error)}`),
      box("line", accept, state === "offered" && decline("No thanks")),
    ];
  }

  async function show() {
    const { state } = status.careful;
    card.hidden = state === "unavailable";
    const shown = card.hidden ? [] : await parts();
    if (state === status.careful.state) fill(card, make("h2", {}, "The careful model"), ...shown);
  }

  watchPart(() => [status.careful.state, status.careful.error], show, signal);
  watchPart(
    () => status.careful.share,
    () => bar.setAttribute("value", String(status.careful.share)),
    signal,
  );
  return card;
}
