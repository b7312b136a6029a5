// Marks that have not been accepted yet are kept in the tab, so that a reload does not lose them.

import { status } from "../status.js";

/** @import { Draft, DraftMark } from "./draft.js" */
/** @typedef {{ revision: number, marks: DraftMark[], changesAnswer: boolean }} Unsent */

const prefix = () => `${status.identity}:unsent:`;

/**
 * @param {string} key
 * @returns {Unsent | null}
 */
const read = (key) => JSON.parse(sessionStorage.getItem(key) ?? "null");

/** @param {Draft} draft */
export function keepUnsent({ sentence: { id, revision }, marks, isChanged, hasUnsavedChanges }) {
  const unsent = { revision, marks, changesAnswer: hasUnsavedChanges };
  if (isChanged) sessionStorage.setItem(prefix() + id, JSON.stringify(unsent));
  else forgetUnsent(id);
}

/** @param {Draft} draft */
export function restoreUnsent(draft) {
  const kept = read(prefix() + draft.sentence.id);
  if (kept?.revision !== draft.sentence.revision) return;
  draft.replaceMarks(kept.marks.filter(({ type }) => status.settings.types.includes(type)));
}

/** @param {number} sentence */
export function forgetUnsent(sentence) {
  sessionStorage.removeItem(prefix() + sentence);
}

/** The confirmed sentences that the user has changed, and left without accepting. */
export function leftUnsaved() {
  return Object.keys(sessionStorage)
    .filter((key) => key.startsWith(prefix()) && read(key)?.changesAnswer)
    .map((key) => Number(key.slice(prefix().length)));
}
