// What the program is doing in the background, in plain words.

import { explain, send } from "./api.js";
import { carefulOffer } from "./careful.js";
import { box, button, counted, fill, make } from "./dom.js";
import { refreshStatus, status, watchPart } from "./status.js";

export async function learnNow() {
  await send("POST", "learn");
  await refreshStatus();
}

/** A few words for the top of the page. */
export function activity() {
  const { learning, careful } = status;
  const busy = (/** @type {string} */ what, /** @type {number} */ share) =>
    box("doing", what, make("progress", { value: share, ariaLabel: what }));
  const link = (/** @type {string} */ words, className = "") =>
    make("a", { href: "#/progress", className }, words);
  const learned = `Learned from ${counted(learning.trained_on, "sentence")}`;
  const outcome = learning.error
    ? link("Learning failed", "failed")
    : learning.trained_on > 0 && link(learned);
  return [
    learning.state === "training" ? busy("Learning", learning.share) : outcome,
    careful.state === "downloading" && busy("Downloading", careful.share),
    careful.error && link("The download failed", "failed"),
    !careful.error && careful.state === "offered" && link("Try the careful model", "offered"),
  ];
}

/**
 * What a screen has to tell of the learning: a failure, and the offer of the careful model.
 * @param {AbortSignal} signal
 */
export function learningNotice(signal) {
  return box("notices", failureNotice(signal), carefulOffer(signal));
}

/**
 * Says so if the last training run failed.
 * @param {AbortSignal} signal
 */
export function failureNotice(signal) {
  const notice = make("div", { className: "notice warning", role: "status" });
  const show = () => {
    const { error, round } = status.learning;
    notice.hidden = !error;
    if (!error) return;
    const safe = round ? "Your answers and the last model are safe." : "Your answers are safe.";
    const words = make("p", {}, make("b", {}, `Learning failed. ${safe} `), explain(error));
    fill(notice, words, button("Try again", learnNow));
  };
  watchPart(() => status.learning.error, show, signal);
  return notice;
}
