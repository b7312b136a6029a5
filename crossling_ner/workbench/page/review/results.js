// The Results screen: how the table stands, over its review, its links or its downloads.

import { learningNotice, learnNow } from "../activity.js";
import { send } from "../api.js";
import { box, button, counted, fill, make, outOf100 } from "../dom.js";
import { status, watchPart, watchStatus } from "../status.js";
import { reviewDesk } from "./desk.js";
import { download, downloadNotices } from "./downloading.js";
import { filesDesk } from "./files.js";
import { linksDesk } from "./links.js";

const PARTS = { "": "Review", links: "Link", downloads: "Downloads" };

/**
 * @param {HTMLElement} main
 * @param {AbortSignal} signal
 * @param {string} asked one of `PARTS`.
 */
export async function resultsScreen(main, signal, asked) {
  const part = Object.hasOwn(PARTS, asked) ? asked : "";
  main.classList.toggle("reviewing", !part);
  const total = make("h1", {}, "Names");
  const checked = box("checked-share");
  const source = box("table-source line");
  const body = box(`results-${part || "review"}`);
  const tabs = Object.entries(PARTS).map(([key, label]) =>
    make("a", { href: `#/results/${key}`, ariaCurrent: key === part ? "true" : null }, label),
  );
  const getTable = button("Download the table", () => download("names.xlsx"));
  const teach = button("Learn from my verdicts", learnNow, { className: "teach" });
  teach.title = "The model then reads the documents again. Your verdicts stay as they are.";
  fill(
    main,
    box("results-top", total, checked, teach, box("results-tabs", ...tabs), getTable),
    source,
    learningNotice(signal),
    downloadNotices,
    body,
  );

  /** @param {Standing} standing */
  const showStanding = (standing) => {
    fill(total, counted(standing.checked.rows, "name"));
    fill(checked, ...describeChecked(standing));
  };
  const count = async () => showStanding(await send("GET", "names"));
  const { learning, settings } = status;
  if (settings.learn_unasked && learning.unlearned > 0 && !learning.error) await learnNow();
  if (signal.aborted) return;
  watchPart(whyNotFinal, () => fill(source, whyNotFinal()), signal);
  watchStatus(() => {
    const { state, ready, has_new_verdicts } = status.learning;
    teach.disabled = !(ready && has_new_verdicts && state === "idle");
  }, signal);
  if (!part) return reviewDesk(body, signal, showStanding);
  await Promise.all([
    part === "links" ? linksDesk(body, signal) : filesDesk(body, signal, count),
    count(),
  ]);
}

/** @param {Standing} standing */
function describeChecked({ checked: { rows, checked_rows, mentions, checked_mentions } }) {
  if (!rows) return [];
  const share = (/** @type {number} */ done, /** @type {number} */ all, noun = "") => {
    const percent = all ? Math.floor((100 * done) / all) : 0;
    const words = `${done.toLocaleString("en")} of ${counted(all, noun)} checked`;
    return make("label", {}, make("progress", { value: percent / 100 }), `${words} (${percent}%)`);
  };
  return [share(checked_rows, rows, "name"), share(checked_mentions, mentions, "mention")];
}

function whyNotFinal() {
  const { state, share, round, trained_on } = status.learning;
  if (state === "training") return "The model is learning. You can review meanwhile.";
  if (state === "reading") {
    return `The model has read ${outOf100(share)}% of your documents, so this table is not yet whole.`;
  }
  if (!round) return "So far these are only the names that you have marked or listed.";
  return trained_on ? "" : "The model has not learned from you yet. Mark some sentences first.";
}
