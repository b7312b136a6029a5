// One sentence at a time, between its neighbours.

import { learningNotice } from "../activity.js";
import { box, button, counted, fill, make, quiet } from "../dom.js";
import { Desk } from "../marking/desk.js";
import { keyHelp, keyOf } from "../marking/keys.js";
import { Reading } from "../marking/reading.js";
import { reminders } from "../marking/reminders.js";
import { SentenceView } from "../marking/sentence-view.js";
import { markingTools } from "../marking/tools.js";
import { keepUnsent } from "../marking/unsent.js";
import { status, watchPart, watchStatus } from "../status.js";
import { directionOf, markedText } from "../text.js";

/** @import { Draft } from "../marking/draft.js" */
/** @typedef {Record<string, (shift: boolean) => unknown>} Shortcuts */

/** Until then, Accept and Skip are the tail of a double click or press, and no answer. */
const GLANCE_MILLISECONDS = 400;

/**
 * @param {HTMLElement} main
 * @param {AbortSignal} signal
 * @param {string} sentence the id of the one to begin with, or "" for the next.
 */
export async function markScreen(main, signal, sentence) {
  const card = make("section", { className: "card desk" });
  const stage = box("stage", learningNotice(signal), card);
  const tally = quiet();
  fill(main, stage, box("under", keyHelp(status.counts.confirmed === 0), tally));
  watchStatus(() => fill(tally, describeCounts()), signal);

  /** @type {Shortcuts} */
  let shortcuts = {};
  const desk = new Desk(() => {
    if (signal.aborted) return;
    history.replaceState(null, "", `#/mark/${desk.draft?.sentence.id ?? ""}`);
    window.scrollTo(0, 0);
    earlier.draw();
    shortcuts = desk.draft ? showSentence(card, desk, desk.draft) : showEnd(card, desk);
  });
  const earlier = reminders(desk, signal);
  card.before(earlier.element);

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const key = keyOf(event);
    const isForControl =
      key === "Enter" && /** @type {Element} */ (event.target).matches("a, button, summary");
    const isForBrowser = event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z");
    const isHeldDown = event.repeat && ["Enter", "s", "z"].includes(key);
    if (isHeldDown) return event.preventDefault();
    if (isForControl || isForBrowser || !Object.hasOwn(shortcuts, key)) return;
    event.preventDefault();
    if (!desk.isBusy) shortcuts[key](event.shiftKey);
  }
  document.addEventListener("keydown", onKey, { signal });
  await desk.open(Number(sentence));
  let shownTypes = String(status.settings.types);
  watchStatus(() => {
    if (shownTypes === String(status.settings.types) || desk.isBusy) return;
    shownTypes = String(status.settings.types);
    desk.open(desk.draft?.sentence.id);
  }, signal);
  // Later models do not change the marks under the user's eyes.
  const isBase = () => status.learning.round && !status.learning.trained_on;
  watchPart(
    () => status.learning,
    () => isBase() && desk.catchUp(),
    signal,
  );
}

/**
 * @param {HTMLElement} card
 * @param {Desk} desk
 * @param {Draft} draft
 * @returns {Shortcuts}
 */
function showSentence(card, desk, draft) {
  const { sentence } = draft;
  const isConfirmed = sentence.status === "confirmed";
  const view = new SentenceView(draft, touch);
  const tools = markingTools(draft, touch);
  const reading = new Reading(view.element, sentence, drawAnswers);
  let isSeen = false;

  function accept() {
    if (!isSeen) return;
    if (reading.hasShownEnd) desk.answer("confirmed");
    else reading.readOn();
  }

  const skip = () => isSeen && desk.skip();
  const goBack = () => sentence.previous && desk.open(sentence.previous);
  const goForward = () => sentence.status !== "open" && desk.forward();
  const undo = () => (draft.isChanged ? edit(() => draft.undo()) : desk.undoAnswer());
  const backButton = button("Back", goBack, { className: "plain", key: "B" });
  const forwardButton = button("Forward", goForward, { className: "plain", key: "F" });
  const undoButton = button("Undo", undo, { className: "plain", key: "Z" });
  const skipButton = button("Skip", skip, { className: "skip", key: "S" });
  const acceptButton = button("Accept", accept, { className: "primary", key: "Enter" });
  const state = make("b", { role: "status" });
  backButton.disabled = !sentence.previous;
  forwardButton.hidden = sentence.status === "open";
  // A slow double click outlasts the glance.
  acceptButton.onclick = (event) => event.detail < 2 && accept();
  skipButton.onclick = (event) => event.detail < 2 && skip();

  function drawAnswers() {
    acceptButton.ariaDisabled = skipButton.ariaDisabled = String(!isSeen);
    /** @type {Text} */ (acceptButton.firstChild).data = reading.hasShownEnd ? "Accept" : "Read on";
    undoButton.disabled = !desk.canUndo;
    state.textContent = describeState(draft);
    state.classList.toggle("unsaved", draft.hasUnsavedChanges);
  }

  function draw() {
    view.draw();
    tools.draw();
    drawAnswers();
    view.element.focus({ preventScroll: true });
    keepUnsent(draft);
  }

  function touch() {
    isSeen = true;
    draw();
  }

  /** @param {() => void} change */
  function edit(change) {
    change();
    touch();
    view.element.querySelector(".selection:last-child")?.scrollIntoView({ block: "nearest" });
  }

  const { message, mine } = desk.setback ?? {};
  const useMine = () => mine && edit(() => draft.replaceMarks(mine));
  const withdraw = button("Withdraw", () => desk.answer("open"), { className: "plain" });
  withdraw.title = "Take your answer back, so that the model does not learn from it";
  card.dataset.sentence = String(sentence.id);
  fill(
    card,
    message &&
      make(
        "div",
        { className: "notice warning", role: "alert" },
        make("p", {}, message),
        mine && button("Show my marks instead", useMine),
      ),
    box("source", make("bdi", {}, sentence.document), state, isConfirmed && withdraw),
    sentence.carried &&
      box("earlier-text", "It read: ", markedText(sentence.carried.earlier_text, [])),
    reading.element,
    tools.element,
    box("answers", backButton, forwardButton, undoButton, box("line", skipButton, acceptButton)),
  );
  draw();
  reading.fit();
  view.draw();
  setTimeout(() => {
    isSeen = true;
    drawAnswers();
  }, GLANCE_MILLISECONDS);

  /** @type {Shortcuts} */
  const shortcuts = {
    Enter: accept,
    s: skip,
    b: goBack,
    f: goForward,
    z: undo,
    "/": () => location.assign("#/search"),
  };
  for (const [key, change] of Object.entries(editingKeys(draft))) {
    shortcuts[key] = (shift) => edit(() => change(shift));
  }
  return shortcuts;
}

/** @param {Draft} draft */
function describeState({ sentence, hasUnsavedChanges }) {
  if (hasUnsavedChanges) return "Changed, and not saved until you accept";
  if (sentence.carried) return "This sentence was corrected. Check its marks";
  if (sentence.unchecked_types.length) {
    return `Not yet checked for ${sentence.unchecked_types.join(", ")}`;
  }
  const states = { confirmed: "You confirmed this earlier", skipped: "You skipped this earlier" };
  return sentence.status === "open" ? "" : states[sentence.status];
}

/**
 * @param {Draft} draft
 * @returns {Shortcuts}
 */
function editingKeys(draft) {
  const { types } = status.settings;
  const isRightToLeft = directionOf(draft.sentence.text) === "rtl";
  const byWord = (/** @type {1 | -1} */ step) => (/** @type {boolean} */ shift) =>
    shift ? draft.nudge("end", step, "words") : draft.move(step);
  const byLetter = (/** @type {1 | -1} */ step) => (/** @type {boolean} */ shift) =>
    draft.nudge(shift ? "start" : "end", step, "letters");
  const [left, right] = /** @type {(1 | -1)[]} */ (isRightToLeft ? [1, -1] : [-1, 1]);
  const nextType = () => types[(types.indexOf(draft.selectedMark?.type ?? "") + 1) % types.length];
  return {
    ...Object.fromEntries(types.slice(0, 9).map((type, n) => [n + 1, () => draft.mark(type)])),
    t: () => draft.mark(nextType()),
    ArrowLeft: byWord(left),
    ArrowRight: byWord(right),
    ",": byLetter(left),
    ".": byLetter(right),
    Delete: () => draft.unmark(),
    Backspace: () => draft.unmark(),
    Escape: () => draft.select(null),
  };
}

/**
 * @param {HTMLElement} card
 * @param {Desk} desk
 * @returns {Shortcuts}
 */
function showEnd(card, desk) {
  const undo = () => desk.undoAnswer();
  delete card.dataset.sentence;
  fill(
    card,
    box(
      "empty",
      make("h1", {}, "No sentences are left to mark"),
      quiet("See the names that were found, or add more documents and carry on."),
      box(
        "line",
        desk.canUndo && button("Undo", undo, { className: "plain", key: "Z" }),
        make("a", { className: "button", href: "#/start" }, "Add documents"),
        make("a", { className: "button primary", href: "#/results" }, "See the results"),
      ),
    ),
  );
  return { z: undo };
}

function describeCounts() {
  const { confirmed, skipped } = status.counts;
  if (!confirmed) return "Each answer is saved as you give it.";
  return `${counted(confirmed, "sentence")} confirmed and saved${skipped ? `, ${skipped} skipped` : ""}`;
}
