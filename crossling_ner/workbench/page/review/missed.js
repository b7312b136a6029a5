// Words of the documents that match the search and are in no row, to add as names.

import { send, withQuery } from "../api.js";
import { box, counted, fill, make } from "../dom.js";
import { inContext, typeButtons, written } from "./parts.js";

/** @import { Queue } from "./queue.js" */
/** @typedef {InContext & { count: number }} Missed */

/**
 * @param {Queue} queue
 * @returns the element, and `search`, which fills it.
 */
export function missedNames(queue) {
  const element = box("missed");
  let latest = "";

  /** @param {string} query */
  async function search(query) {
    latest = query;
    /** @type {Missed[]} */
    const found = query.trim() ? await send("GET", withQuery("missed", { query })) : [];
    if (query !== latest) return;
    const heading = make("h3", {}, "In your documents, but not a row of the table");
    fill(element, found.length > 0 && heading, ...found.map(offer));
  }

  /** @param {Missed} missed */
  function offer(missed) {
    const add = async (/** @type {string} */ type) => {
      fill(choices, "Looking for it in all the documents…");
      try {
        await queue.add(missed.text, type);
      } finally {
        await search(latest);
      }
    };
    const choices = box("line", "Add it as", ...typeButtons(add));
    const times = make("span", { className: "aside" }, counted(missed.count, "time"));
    return make(
      "div",
      { className: "missed-name", role: "group", ariaLabel: missed.text },
      box("line", make("b", {}, written(missed.text)), times),
      inContext(missed, "", true),
      choices,
    );
  }

  return { element, search };
}
