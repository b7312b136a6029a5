// What the program asks about a name: whether it is the same as another, and which entry it is.

import { send, withQuery } from "../api.js";
import { box, button, counted, make } from "../dom.js";
import { typeLabel } from "../entity-types.js";
import { choicePanel } from "./panels.js";
import { inContext, written } from "./parts.js";

/** @import { Panel } from "./panels.js" */
/** @import { Queue } from "./queue.js" */
/** @typedef {{ element: HTMLElement, keys: Record<string, () => unknown> }} Question */

/**
 * The one open question that comes first, and each link that is settled.
 * @param {Queue} queue
 * @param {NameView} name
 * @param {(panel: Panel) => void} open
 */
export function questionsOf(queue, name, open) {
  const doubtful = name.links.find((link) => link.status === "doubtful");
  const [alike] = name.suggestions;
  const isLinkFirst = doubtful && (!alike || queue.wanted.status === "doubtful");
  const search = (/** @type {NameLink} */ link) => open(linkPanel(queue, link));
  const question = isLinkFirst
    ? linkQuestion(queue, doubtful, () => search(doubtful))
    : alike && mergerQuestion(queue, name, alike);
  const settled = name.links.filter((link) => link.status !== "doubtful");
  return {
    element: box(
      "questions",
      settled.length > 0 && box("name-links", ...settled.map((l) => linkLine(l, () => search(l)))),
      question?.element,
    ),
    keys: { l: () => name.links.length && search(doubtful ?? name.links[0]), ...question?.keys },
  };
}

/** @param {NameRow} row */
export function describeRow({ name, type, count }) {
  const mentions = make("span", { className: "aside" }, counted(count, "mention"));
  return [make("b", {}, written(name)), typeLabel(type), mentions];
}

/**
 * @param {Queue} queue
 * @param {NameView} name
 * @param {AlikeName} other
 * @returns {Question}
 */
function mergerQuestion(queue, name, other) {
  const words = (/** @type {NameRow} */ row) => row.name.split(" ").length;
  const lead = (/** @type {NameRow} */ a, /** @type {NameRow} */ b) =>
    a.status.length - b.status.length || words(a) - words(b) || a.count - b.count;
  // The heading that stays is one that has been checked, or else the fuller or the commoner.
  const [gone, kept] = [name, other].sort(lead);
  const keys = {
    y: () => queue.judge({ verdict: "same", other: kept.entity }, gone.entity),
    d: () => queue.judge({ verdict: "apart", other: other.entity }),
  };
  const reason = make("span", { className: "aside" }, `(${other.reason})`);
  const element = box(
    "question",
    box("line", "Is it the same as", ...describeRow(other), reason),
    box("line", button("Yes", keys.y, { key: "Y" }), button("Different", keys.d, { key: "D" })),
    other.example && inContext(other.example, other.type),
  );
  return { element, keys };
}

/**
 * @param {Queue} queue
 * @param {NameLink} link
 * @param {() => void} search
 * @returns {Question}
 */
function linkQuestion(queue, { column, candidates }, search) {
  const settle = (/** @type {string} */ id) => queue.judge({ verdict: "link", column, id });
  const keys = { y: () => settle(candidates[0].id), d: () => settle("") };
  const others = candidates.length > 1 ? `${counted(candidates.length - 1, "other")}…` : "Search…";
  const element = box(
    "question",
    box("line", `In ${registerName(column)}, is it`, ...describeEntry(candidates[0])),
    box(
      "line",
      button("Yes", keys.y, { key: "Y" }),
      button(others, search, { key: "L" }),
      button("Not there", keys.d, { key: "D" }),
    ),
  );
  return { element, keys };
}

/**
 * @param {NameLink} link
 * @param {() => void} search
 */
function linkLine({ column, id, entry, status }, search) {
  const register = registerName(column);
  const missing = id ? `The id ${id} is not in ${register}.` : `Not linked to ${register}.`;
  const verb = status === "checked" ? "You linked it to" : "Linked to";
  return box(
    "line",
    ...(entry ? [verb, ...describeEntry(entry)] : [missing]),
    button(entry ? "Change" : "Link…", search, { className: "plain" }),
  );
}

/**
 * @param {Queue} queue
 * @param {NameLink} link
 */
function linkPanel(queue, { column, candidates }) {
  const none = { id: "", name: "It is not there", details: [] };
  return choicePanel(
    `Which is it in ${registerName(column)}?`,
    /** @returns {Promise<RegisterEntry[]>} */
    async (query) =>
      query ? send("GET", withQuery(`registers/${column}`, { query })) : [...candidates, none],
    describeEntry,
    ({ id }) => queue.judge({ verdict: "link", column, id }),
  );
}

/** @param {RegisterEntry} entry */
function describeEntry({ id, name, details }) {
  const about = [id, ...details].filter(Boolean).map(written);
  return [make("b", {}, written(name)), make("span", { className: "aside details" }, ...about)];
}

/** @param {string} column */
function registerName(column) {
  return column === "geonames" ? "GeoNames" : `your register ${column.slice("link".length)}`.trim();
}
