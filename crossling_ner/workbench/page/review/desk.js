// Review by name: the list beside the name on show, and the keys.

import { box, button, counted, fill, make, quiet } from "../dom.js";
import { keyOf } from "../marking/keys.js";
import { status, watchPart } from "../status.js";
import { showName } from "./card.js";
import { nameList } from "./list.js";
import { written } from "./parts.js";
import { Queue } from "./queue.js";

/** @import { Shortcuts } from "./card.js" */

/** @type {Record<string, string>} */
const SAID = {
  right: "right",
  reject: "not a name",
  type: "type set",
  edges: "other edges",
  same: "merged",
  apart: "kept apart",
  split: "split",
  heading: "renamed",
  link: "link settled",
  reopen: "reopened",
  add: "added",
  spreadsheet: "taken in",
};

/**
 * @param {HTMLElement} body is filled.
 * @param {AbortSignal} signal
 * @param {(standing: Standing) => void} onStanding
 */
export function reviewDesk(body, signal, onStanding) {
  const card = make("div", { className: "name-card", tabIndex: -1 }, quiet("Making the table…"));
  const last = box("last-verdict");
  /** @type {ReturnType<typeof showName> | null} */
  let shown = null;
  /** @type {NameView | null} */
  let view = null;
  let lastVerdict = 0;

  const queue = new Queue(() => {
    const { current, standing } = queue;
    if (signal.aborted || !standing) return;
    // A table that was made anew does not wipe out what the user has begun.
    const isSame = current?.entity === view?.entity && lastVerdict === (standing.last?.id ?? 0);
    const isAsDrawn = JSON.stringify(current) === JSON.stringify(view);
    if (!current || !isSame || !(isAsDrawn || shown?.isInUse())) {
      view = current;
      shown = current && showName(card, queue, current);
      if (!current) fill(card, whyEmpty(standing));
      card.dataset.entity = current?.entity ?? "";
      if (document.activeElement === document.body) card.focus({ preventScroll: true });
      const isInHand = document.activeElement === card;
      if (isInHand && card.getBoundingClientRect().top < 0) card.scrollIntoView();
    }
    lastVerdict = standing.last?.id ?? 0;
    list.draw();
    fill(last, ...describeLast(queue));
    onStanding(standing);
  });
  const toCard = () => card.focus();
  const list = nameList(queue, toCard);
  const pane = make("section", { className: "card name-pane", ariaLabel: "One name" }, card, last);
  fill(body, list.element, pane);

  /** @type {Shortcuts} */
  const moves = {
    ArrowDown: () => queue.step(1),
    ArrowUp: () => queue.step(-1),
    z: () => queue.undo(),
    "/": () => list.search.select(),
  };
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const key = keyOf(event);
    const target = /** @type {Element} */ (event.target);
    const isForControl =
      target.matches("input:not([type=checkbox]), select") ||
      (key === "Enter" && target.matches("a, button, summary"));
    const isForBrowser = event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z");
    const shortcuts = { ...moves, ...shown?.keys() };
    if (isForControl || isForBrowser || !Object.hasOwn(shortcuts, key)) return;
    event.preventDefault();
    const isHeldDown = event.repeat && !key.startsWith("Arrow");
    if (!queue.isBusy && !isHeldDown) shortcuts[key](event.shiftKey);
  }
  document.addEventListener("keydown", onKey, { signal });

  // The table is made at once, and again when a model has read everything.
  const refresh = () => {
    if (queue.standing && status.learning.state !== "idle") return;
    return queue.refresh();
  };
  watchPart(() => [status.learning.state, status.learning.round], refresh, signal);
}

/** @param {Queue} queue */
function describeLast(queue) {
  const last = queue.standing?.last;
  const help = "A verdict goes to every mention, or only to those that you tick.";
  if (!last) return [quiet(queue.current && help)];
  const said = [make("b", {}, written(last.name)), `: ${SAID[last.verdict]}.`];
  const end = queue.isAtEnd && make("b", { className: "sign" }, " That was the last in this list.");
  return [
    make("p", { className: "quiet", role: "status" }, ...said, end),
    button("Undo", () => queue.undo(), { className: "plain", key: "Z" }),
  ];
}

/** @param {Standing} standing */
function whyEmpty({ checked }) {
  if (checked.rows) return quiet(`None of the ${counted(checked.rows, "name")} matches.`);
  const mark = make("a", { href: "#/mark" }, "Mark a few sentences");
  return quiet("No names yet. ", mark, ", and a model will find the rest.");
}
