// What the program is doing in the background, in plain words.

import { explain, send } from "./api.js";
import { box, button, counted, fill, make } from "./dom.js";
import { refreshStatus, status, watchPart } from "./status.js";

export async function learnNow() {
  await send("POST", "learn");
  await refreshStatus();
}

/** A few words for the top of the page. */
export function activity() {
  const { learning } = status;
  const busy = (/** @type {string} */ what, /** @type {number} */ share) =>
    box("doing", what, make("progress", { value: share, ariaLabel: what }));
  return [
    learning.state === "training" && busy("Learning", learning.share),
    learning.state !== "training" &&
      learning.trained_on > 0 &&
      make("a", { href: "#/progress" }, `Learned from ${counted(learning.trained_on, "sentence")}`),
  ];
}

/**
 * Says so if the last training run failed.
 * @param {AbortSignal} signal
 */
export function learningNotice(signal) {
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
