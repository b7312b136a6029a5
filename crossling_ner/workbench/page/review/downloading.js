// A download that waits for a whole table, shows that it is at work, and can be tried again.

import { isAddingFiles } from "../adding/intake.js";
import { explain, Refusal, unanswered } from "../api.js";
import { box, button, fill, make, outOf100 } from "../dom.js";
import { status, watchStatus } from "../status.js";

/** @import { Child } from "../dom.js" */

const REVOKE_MILLISECONDS = 60_000;

/** A line for each download. They go on if the user leaves the screen. */
export const downloadNotices = box("stack download-notices");

/** @type {Map<string, { notice: HTMLElement, stop: AbortController, isAtWork: boolean }>} */
const downloads = new Map();

/** @param {string} file as the server calls it. */
export function download(file) {
  if (downloads.get(file)?.isAtWork) return;
  end(file);
  const notice = make("div", { className: "notice", role: "status" });
  const own = { notice, stop: new AbortController(), isAtWork: true };
  const waiting = new AbortController();
  const cancel = button("Cancel", () => end(file), { className: "plain" });
  const now = button("Download it as it is", fetchFile);
  const [words, buttons] = [make("p"), box("line")];
  downloads.set(file, own);
  fill(notice, words, buttons);
  downloadNotices.append(notice);

  /**
   * @param {string} text
   * @param {...Child} choices
   */
  function say(text, ...choices) {
    fill(words, text);
    fill(buttons, ...choices);
  }

  /**
   * @param {string} text
   * @param {...Child} choices
   */
  function warn(text, ...choices) {
    own.isAtWork = false;
    notice.classList.add("warning");
    say(
      text,
      ...choices,
      button("Close", () => end(file), { className: "plain" }),
    );
  }

  async function fetchFile() {
    waiting.abort();
    say(`Making ${file}…`, make("progress", { ariaLabel: `Making ${file}` }), cancel);
    try {
      const name = await save(file, own.stop.signal);
      if (name === file) end(file);
      else warn(`Saved as ${name}, because a model has not yet read all your documents.`);
    } catch (error) {
      if (own.stop.signal.aborted) return;
      const again = button("Try again", () => download(file));
      warn(`${file} was not downloaded. ${explain(error)}`, again);
    }
  }

  say("", now, cancel);
  const waitOrFetch = () => {
    const reason = file.startsWith("names.") && whyNotWhole();
    if (!reason) return fetchFile();
    now.hidden = isAddingFiles(); // the server could not mark it as unfinished
    fill(words, `${reason}, so ${file} will be downloaded when that is done.`);
  };
  watchStatus(waitOrFetch, AbortSignal.any([waiting.signal, own.stop.signal]));
}

function whyNotWhole() {
  const { state, share } = status.learning;
  if (isAddingFiles()) return "Your files are still being added";
  if (state === "training") return "The model is learning";
  return state === "reading" && `The model is reading your documents (${outOf100(share)}%)`;
}

/** @param {string} file */
function end(file) {
  downloads.get(file)?.stop.abort();
  downloads.get(file)?.notice.remove();
  downloads.delete(file);
}

/**
 * Nothing is saved until all of it has come.
 * @param {string} file
 * @param {AbortSignal} signal
 * @returns the name that it was saved under.
 */
async function save(file, signal) {
  const response = await fetch(`downloads/${file}`, { signal }).catch(unanswered);
  if (!response.ok) {
    const { error } = await response.json().catch(() => ({}));
    throw new Refusal(error ?? "something went wrong; the terminal says more", response.status);
  }
  const href = URL.createObjectURL(await response.blob().catch(unanswered));
  const name = response.headers.get("Content-Disposition")?.split('"')[1] ?? file;
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_MILLISECONDS);
  return name;
}
