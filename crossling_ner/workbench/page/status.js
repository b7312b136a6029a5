// The project's state, which every screen reads. It is asked for again every second or so.

import { isUnanswered, Refusal, send } from "./api.js";

const changes = new EventTarget();

/** @type {Status} */
export let status;

/** @type {Refusal | null} Why it may be out of date, until it is next refreshed. */
export let outOfTouch = null;

export async function refreshStatus() {
  try {
    status = await send("GET", "status");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return loseTouch(error);
  }
  const isBack = Boolean(outOfTouch);
  outOfTouch = null;
  changes.dispatchEvent(new Event("change"));
  if (isBack) changes.dispatchEvent(new Event("back"));
}

/** @param {Refusal} reason */
export function loseTouch(reason) {
  outOfTouch = reason;
  changes.dispatchEvent(new Event("change"));
}

/**
 * Call `listener` once, when the server answers again.
 * @param {() => unknown} listener
 * @param {AbortSignal} [signal] says that it is no longer wanted.
 */
export function whenBack(listener, signal) {
  changes.addEventListener("back", listener, { once: true, signal });
}

/**
 * Do `step` now. If the server does not answer it, do it again when the server is back.
 * @param {() => unknown} step
 * @param {AbortSignal} [signal] says that it is no longer wanted.
 */
export async function untilAnswered(step, signal) {
  try {
    await step();
  } catch (error) {
    if (isUnanswered(error)) whenBack(() => untilAnswered(step, signal), signal);
    throw error;
  }
}

/**
 * Call `listener` now and after each refresh.
 * @param {() => void} listener
 * @param {AbortSignal} [signal] ends the calls.
 */
export function watchStatus(listener, signal) {
  changes.addEventListener("change", listener, { signal });
  listener();
}

/**
 * Call `listener` now and whenever `part` of the status has changed.
 * @param {() => unknown} part
 * @param {() => unknown} listener
 * @param {AbortSignal} [signal]
 */
export function watchPart(part, listener, signal) {
  let last = "";
  watchStatus(() => {
    const now = JSON.stringify(part());
    if (now === last) return;
    last = now;
    untilAnswered(listener, signal);
  }, signal);
}

/** @param {Partial<Settings>} wanted */
export async function changeSettings(wanted) {
  try {
    await send("PUT", "settings", wanted);
  } finally {
    await refreshStatus();
  }
}
