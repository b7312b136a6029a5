// Where the user is in the review. It outlasts a visit to a sentence, and a reload.

import { status } from "../status.js";

export const ALL_NAMES = {
  query: "",
  type: "",
  status: "",
  order: "useful",
  least_count: 0,
  most_confidence: 100,
};

/** @typedef {typeof ALL_NAMES} Wanted Which rows are listed, and in what order. */
/** @typedef {{ wanted: Wanted, entity: string, position: number }} ReviewPlace */

const key = () => `review ${status.identity}`;

/** @returns {ReviewPlace} */
export function keptPlace() {
  const kept = sessionStorage.getItem(key());
  return kept ? JSON.parse(kept) : { wanted: ALL_NAMES, entity: "", position: 0 };
}

/** @param {ReviewPlace} place */
export function keepPlace(place) {
  sessionStorage.setItem(key(), JSON.stringify(place));
}
