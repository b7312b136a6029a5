// One name with a few of its mentions, and a key for each verdict on it.

import { send, withQuery } from "../api.js";
import { box, button, counted, fill, make, outOf100 } from "../dom.js";
import { typeLabel } from "../entity-types.js";
import { status } from "../status.js";
import { mentionsOf } from "./mentions.js";
import { choicePanel, edgesPanel, headingPanel, panelElement } from "./panels.js";
import { typeButtons, written } from "./parts.js";
import { describeRow, questionsOf } from "./questions.js";

/** @import { Panel } from "./panels.js" */
/** @import { Queue } from "./queue.js" */
/** @typedef {Record<string, (shift: boolean) => unknown>} Shortcuts */

const STATUSES = { "": "", checked: "✓ Checked", rejected: "✕ Not a name" };
const ROWS_OFFERED = 8;
const SHORTEST_STEM = 3;

/**
 * @param {HTMLElement} card is filled.
 * @param {Queue} queue
 * @param {NameView} name
 * @returns its `keys`, and `isInUse`, which says if the user has begun a verdict.
 */
export function showName(card, queue, name) {
  const mentions = mentionsOf(name, drawVerdicts);
  const questions = questionsOf(queue, name, open);
  const foot = box("name-verdicts");
  let hasPanel = false;

  const tickCount = () => Object.values(mentions.ticked()).flat().length;
  /** To the ticked spellings and mentions, or with none to the whole name. */
  const judge = (/** @type {Verdict} */ said) => queue.judge({ ...said, ...mentions.ticked() });
  const retype = (/** @type {string} */ type) => judge({ verdict: "type", type });
  const verdicts = {
    right: () => tickCount() || queue.judge({ verdict: "right" }),
    reject: () => judge({ verdict: "reject" }),
    same: () => open(samePanel(name, (other) => judge({ verdict: "same", other }))),
    split: () =>
      tickCount()
        ? judge({ verdict: "split" })
        : drawVerdicts("First tick the spellings or mentions that are someone or something else."),
    edges() {
      const example = mentions.example();
      const save = (/** @type {string} */ text) =>
        text === example.text
          ? drawVerdicts()
          : queue.judge({ verdict: "edges", found: example.text, text });
      if (example) open(edgesPanel(example, name.type, save));
    },
    rename: () =>
      open(headingPanel(name.name, (text) => queue.judge({ verdict: "heading", text }))),
  };

  /** @param {Panel} panel */
  function open(panel) {
    hasPanel = true;
    questions.element.hidden = true;
    fill(foot, panelElement(panel, drawVerdicts));
    panel.focus.focus();
  }

  function drawVerdicts(hint = "") {
    if (hasPanel) card.focus({ preventScroll: true });
    const ticks = tickCount();
    hasPanel = false;
    questions.element.hidden = ticks > 0;
    const right = button("Right", verdicts.right, { className: "primary", key: "Enter" });
    right.disabled = ticks > 0;
    const said = ticks ? `Your verdict goes only to the ${ticks} that you ticked.` : hint;
    fill(
      foot,
      said && make("p", { className: "hint", role: "status" }, said),
      box(
        "line",
        right,
        button("Not a name", verdicts.reject, { key: "N" }),
        ...typeButtons(retype, { withKeys: true }),
      ),
      box(
        "line lesser",
        button("Other edges", verdicts.edges, { key: "E" }),
        button("Same as…", verdicts.same, { key: "M" }),
        button("Split", verdicts.split, { key: "S" }),
        button("Rename", verdicts.rename, { key: "R" }),
        button("Skip", () => queue.step(1), { key: "↓" }),
      ),
    );
  }

  /** @type {Shortcuts} */
  const keys = {
    Enter: verdicts.right,
    n: verdicts.reject,
    e: verdicts.edges,
    m: verdicts.same,
    s: verdicts.split,
    r: verdicts.rename,
    Escape: mentions.untick,
  };
  for (let position = 0; position < 9; position += 1) {
    const type = status.settings.types[position];
    keys[position + 1] = (shift) => (shift ? mentions.toggle(position) : type && retype(type));
  }
  drawVerdicts();
  fill(card, titleOf(queue, name), mentions.element, questions.element, foot);
  return {
    /** @returns {Shortcuts} */
    keys() {
      if (hasPanel) return { Escape: () => drawVerdicts() };
      return tickCount() ? keys : { ...keys, ...questions.keys };
    },
    isInUse: () => hasPanel || tickCount() > 0,
  };
}

/**
 * @param {Queue} queue
 * @param {NameView} name
 */
function titleOf(queue, { name, type, count, documents, confidence, status }) {
  const figures = count
    ? `${counted(count, "mention")} in ${counted(documents, "document")} · ${outOf100(confidence)}% sure`
    : "No mention in the documents";
  const reopen = () => queue.judge({ verdict: "reopen" });
  return box(
    `name-title ${status}`,
    box("line", make("h2", {}, written(name)), typeLabel(type)),
    box(
      "line aside",
      figures,
      status && make("b", { className: "sign" }, STATUSES[status]),
      status && button("Reopen", reopen, { className: "plain" }),
    ),
  );
}

/**
 * @param {NameView} name
 * @param {(entity: string) => unknown} choose
 */
function samePanel(name, choose) {
  const longestWord = name.name.split(" ").reduce((a, b) => (b.length > a.length ? b : a));
  const isOther = (/** @type {NameRow} */ row) =>
    row.entity !== name.entity && row.status !== "rejected";
  const having = async (/** @type {string} */ query) => {
    /** @type {FoundNames} */
    const { names } = await send("GET", withQuery("names", { query, as_it_is: "" }));
    return names.filter(isOther);
  };
  /** The rows that are suggested or share a word with it, or else most of a word. */
  const likely = async () => {
    const rows = [...name.suggestions.filter(isOther), ...(await having(longestWord))];
    return rows.length ? rows : (await Promise.all(stemsOf(longestWord).map(having))).flat();
  };
  const find = async (/** @type {string} */ typed) => {
    const rows = await (typed ? having(typed) : likely());
    return [...new Map(rows.map((row) => [row.entity, row])).values()].slice(0, ROWS_OFFERED);
  };
  const title = "Which name is it the same as? That one's heading stays.";
  return choicePanel(title, find, describeRow, (row) => choose(row.entity));
}

/**
 * A word without what may be a prefix, and without what may be an ending.
 * @param {string} word
 */
function stemsOf(word) {
  const letters = [...word];
  const kept = Math.max(SHORTEST_STEM, Math.ceil(0.6 * letters.length));
  return kept < letters.length
    ? [letters.slice(-kept).join(""), letters.slice(0, kept).join("")]
    : [];
}
