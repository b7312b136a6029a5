// The marks on one sentence while the user works on them. Knows nothing of the screen.

import { bareLettersOf, lettersOf, wordsOf } from "./segments.js";

/** @typedef {Stretch & { type: string, suggested: boolean }} DraftMark */

const overlap = (/** @type {Stretch} */ a, /** @type {Stretch} */ b) =>
  a.start < b.end && b.start < a.end;

/**
 * @param {Sentence} sentence
 * @returns {DraftMark[]} the user's own marks on it, and the suggestions.
 */
function firstMarks({ marks, suggestions, carried }) {
  const drafted = (/** @type {Mark[]} */ given, /** @type {boolean} */ suggested) =>
    given.map(([start, end, type]) => ({ start, end, type, suggested }));
  return [
    ...drafted(carried?.untouched ?? marks, false),
    ...drafted(carried?.touched ?? suggestions, true),
  ].sort((a, b) => a.start - b.start);
}

/**
 * @param {DraftMark[]} marks
 * @returns {Mark[]} as the server takes them.
 */
export const plainMarks = (marks) => marks.map(({ start, end, type }) => [start, end, type]);

export class Draft {
  /** @type {Stretch | null} */
  selection = null;
  /** @type {DraftMark[][]} */
  #earlier = [];

  /** @param {Sentence} sentence */
  constructor(sentence) {
    this.sentence = sentence;
    this.words = wordsOf(sentence.text);
    this.letters = lettersOf(sentence.text);
    this.bareLetters = bareLettersOf(sentence.text, this.letters);
    this.marks = firstMarks(sentence);
  }

  get isChanged() {
    return this.#earlier.length > 0;
  }

  /** Whether the sentence is confirmed, and the user has since left other marks on it. */
  get hasUnsavedChanges() {
    const { status, marks } = this.sentence;
    const differs = JSON.stringify(plainMarks(this.marks)) !== JSON.stringify(marks);
    return status === "confirmed" && this.isChanged && differs;
  }

  /** The mark that is selected, neither more nor less. */
  get selectedMark() {
    const { selection } = this;
    return this.marks.find(({ start, end }) => start === selection?.start && end === selection.end);
  }

  /** @param {Stretch} stretch */
  marksOver(stretch) {
    return this.marks.filter((mark) => overlap(mark, stretch));
  }

  /** @param {Stretch} stretch */
  textOf({ start, end }) {
    return [...this.sentence.text].slice(start, end).join("");
  }

  /** @param {Stretch | null | undefined} stretch */
  select(stretch) {
    this.selection = stretch ? { start: stretch.start, end: stretch.end } : null;
  }

  /**
   * Select the next word or mark, or the one before.
   * @param {1 | -1} step
   */
  move(step) {
    const bare = this.words.filter((word) => !word.isPunctuation && !this.marksOver(word).length);
    const stops = [...bare, ...this.marks].sort((a, b) => a.start - b.start);
    const { selection } = this;
    const stop =
      step > 0
        ? stops.find(({ start }) => !selection || start >= selection.end)
        : stops.findLast(({ end }) => !selection || end <= selection.start);
    this.select(stop ?? selection);
  }

  /**
   * Move one edge of the selection to the next word's or letter's, or to the one before.
   * @param {"start" | "end"} edge
   * @param {1 | -1} step
   * @param {"words" | "letters"} by
   */
  nudge(edge, step, by) {
    const from = this.selection?.[edge];
    if (from === undefined) return this.move(step);
    const edges = this.#segments(edge, by).map((segment) => segment[edge]);
    const to = step > 0 ? edges.find((at) => at > from) : edges.findLast((at) => at < from);
    if (to !== undefined) this.setEdge(edge, to);
  }

  /**
   * If a mark is selected, it grows or shrinks with the selection. It never grows over another:
   * the selection goes on alone, and choosing a type then joins them.
   * @param {"start" | "end"} edge
   * @param {number} position
   */
  setEdge(edge, position) {
    if (!this.selection || this.selection[edge] === position) return;
    const resized = { ...this.selection, [edge]: position };
    if (resized.start >= resized.end) return;
    const mark = this.selectedMark;
    this.selection = resized;
    if (mark && this.marksOver(resized).length === 1) this.mark(mark.type);
  }

  /**
   * The letters that a handle may be dragged to. A mark's stop at its neighbours.
   * @param {"start" | "end"} edge
   */
  stopsFor(edge) {
    const { selection, selectedMark } = this;
    return this.#segments(edge, "letters").filter((letter) => {
      const resized = { ...(selection ?? letter), [edge]: letter[edge] };
      const isFree = !selectedMark || this.marksOver(resized).length === 1;
      return resized.start < resized.end && isFree;
    });
  }

  /** @returns a function that makes one step of all the changes since this call, for `undo`. */
  beginGesture() {
    const steps = this.#earlier.length;
    return () => this.#earlier.splice(steps + 1);
  }

  /**
   * Mark the selection, in place of any marks that it touches.
   * @param {string} type
   */
  mark(type) {
    if (!this.selection) return;
    this.replaceMarks([...this.#unselected(), { ...this.selection, type, suggested: false }]);
  }

  unmark() {
    if (this.#unselected().length < this.marks.length) this.replaceMarks(this.#unselected());
  }

  /** @param {DraftMark[]} marks */
  replaceMarks(marks) {
    this.#earlier.push(this.marks);
    this.marks = marks.toSorted((a, b) => a.start - b.start);
  }

  undo() {
    this.marks = this.#earlier.pop() ?? this.marks;
    this.selection = null;
  }

  /**
   * @param {"start" | "end"} edge
   * @param {"words" | "letters"} by
   * @returns {Stretch[]}
   */
  #segments(edge, by) {
    if (by === "words" || edge === "start") return this[by];
    return [...this.letters, ...this.bareLetters].sort((a, b) => a.end - b.end);
  }

  #unselected() {
    const { selection } = this;
    return this.marks.filter((mark) => !selection || !overlap(mark, selection));
  }
}
