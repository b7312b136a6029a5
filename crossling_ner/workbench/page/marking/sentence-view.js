// Draws a draft, and turns the mouse into selections.
//
// The sentence is one text node and the marks are boxes behind it. So marking never moves a word,
// and a mark that ends inside a word does not break the joins of Arabic or Devanagari letters.

import { box, fill, make } from "../dom.js";
import { paint } from "../entity-types.js";
import { directionOf } from "../text.js";

/** @import { Draft } from "./draft.js" */

const FARTHEST_CLICK = 28; // pixels from a word

export class SentenceView {
  #draft;
  #onChange;
  #text;
  #behind = make("div", { className: "behind", ariaHidden: "true" });
  #inFront = make("div", { className: "in-front", ariaHidden: "true" });
  /** Each code point's offset in the text node, which counts UTF-16 units. */
  #units = [0];

  /**
   * @param {Draft} draft
   * @param {() => void} onChange is called when the mouse has changed it.
   */
  constructor(draft, onChange) {
    const { text } = draft.sentence;
    this.#draft = draft;
    this.#onChange = onChange;
    this.#text = document.createTextNode(text);
    for (const character of text) this.#units.push((this.#units.at(-1) ?? 0) + character.length);
    this.element = make(
      "div",
      { className: "sentence", dir: directionOf(text), lang: "", tabIndex: 0 },
      this.#behind,
      make("p", {}, this.#text),
      this.#inFront,
    );
    this.element.addEventListener("pointerdown", (event) => this.#press(event));
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  draw() {
    const { marks, selection } = this.#draft;
    const boxes = marks.flatMap((mark) => {
      const lines = this.#boxes(mark, `mark ${mark.suggested ? "suggested" : "own"}`);
      if (lines.length) lines[0].dataset.label = mark.type + (mark.suggested ? "?" : "");
      return lines.map((line) => paint(line, mark.type));
    });
    fill(this.#behind, ...boxes);
    const selected = selection ? this.#boxes(selection, "selection") : [];
    selected[0]?.append(make("i", { className: "handle start" }));
    selected.at(-1)?.append(make("i", { className: "handle end" }));
    fill(this.#inFront, ...selected);
  }

  /**
   * @param {Stretch} stretch
   * @param {string} className
   */
  #boxes(stretch, className) {
    const origin = this.element.getBoundingClientRect();
    const isRightToLeft = this.#runsRightToLeft(stretch);
    return joinTouching(this.#rectangles(stretch)).map(({ x, y, width, height }) => {
      const element = box(className);
      element.dir = isRightToLeft ? "rtl" : "ltr";
      const place = { left: x - origin.x, top: y - origin.y, width, height };
      for (const [side, pixels] of Object.entries(place)) {
        element.style.setProperty(side, `${pixels}px`);
      }
      return element;
    });
  }

  /**
   * A letter and its vowel sign are drawn as one, so the letter alone is shown as half of that.
   * @param {Stretch} stretch
   */
  #rectangles({ start, end }) {
    const divided = this.#draft.letters.find((letter) => letter.start < end && end < letter.end);
    if (!divided) return this.#measure(start, end);
    const halves = this.#measure(divided.start, divided.end).map(({ x, y, width, height }) => {
      const left = this.#runsRightToLeft(divided) ? x + width / 2 : x;
      return new DOMRect(left, y, width / 2, height);
    });
    return [...this.#measure(start, divided.start), ...halves];
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  #measure(start, end) {
    const range = new Range();
    range.setStart(this.#text, this.#units[start]);
    range.setEnd(this.#text, this.#units[end]);
    return [...range.getClientRects()].filter(({ width }) => width > 0.5);
  }

  /** @param {Stretch} stretch punctuation alone runs as its sentence does. */
  #runsRightToLeft(stretch) {
    const text = this.#draft.textOf(stretch);
    return (/[\p{L}\p{N}]/u.test(text) ? directionOf(text) : this.element.dir) === "rtl";
  }

  /**
   * Where on the screen a letter starts or ends.
   * @param {Stretch} letter
   * @param {"start" | "end"} edge
   */
  #pointAt(letter, edge) {
    const { left, right, top, height } = this.#rectangles(letter).at(-1) ?? new DOMRect(-1e6);
    const isLeft = (edge === "start") !== this.#runsRightToLeft(letter);
    return { x: isLeft ? left : right, y: top + height / 2 };
  }

  /**
   * @param {Stretch[]} stretches
   * @param {PointerEvent} event
   * @param {number} [farthest]
   */
  #nearest(stretches, { clientX, clientY }, farthest = Number.POSITIVE_INFINITY) {
    let nearest;
    for (const stretch of stretches) {
      for (const { left, right, top, bottom } of this.#rectangles(stretch)) {
        const across = Math.max(left - clientX, clientX - right, 0);
        const down = Math.max(top - clientY, clientY - bottom, 0);
        const distance = across + 2 * down;
        if (distance < farthest) [nearest, farthest] = [stretch, distance];
      }
    }
    return nearest;
  }

  /** @param {PointerEvent} press */
  #press(press) {
    if (press.button !== 0) return;
    const handle = /** @type {Element} */ (press.target).closest(".handle");
    const drag = handle
      ? this.#edgeDrag(handle.matches(".end") ? "end" : "start", press)
      : this.#selectionDrag(press);
    this.element.setPointerCapture(press.pointerId);
    this.element.onpointermove = (event) => {
      drag(event);
      this.#onChange();
    };
    this.element.onlostpointercapture = () => {
      this.element.onpointermove = null;
    };
    this.#onChange();
  }

  /**
   * A handle moves letter by letter: its edge goes as far as the pointer has, to the nearest stop.
   * @param {"start" | "end"} edge
   * @param {PointerEvent} press
   */
  #edgeDrag(edge, press) {
    const draft = this.#draft;
    const stops = draft
      .stopsFor(edge)
      .map((letter) => ({ position: letter[edge], ...this.#pointAt(letter, edge) }));
    const origin = stops.find(({ position }) => position === draft.selection?.[edge]) ?? press;
    const joinSteps = draft.beginGesture();
    return (/** @type {PointerEvent} */ event) => {
      const [x, y] = [origin.x + event.x - press.x, origin.y + event.y - press.y];
      const distances = stops.map((stop) => Math.abs(stop.x - x) + 2 * Math.abs(stop.y - y));
      const nearest = stops[distances.indexOf(Math.min(...distances))];
      if (nearest) draft.setEdge(edge, nearest.position);
      joinSteps();
    };
  }

  /**
   * A press selects a mark or a word, and dragging on selects words; with Alt, letters.
   * @param {PointerEvent} press
   */
  #selectionDrag(press) {
    const draft = this.#draft;
    const segments = press.altKey ? draft.letters : draft.words;
    const pressed = this.#nearest(segments, press, FARTHEST_CLICK);
    const anchor = (press.shiftKey && draft.selection) || pressed;
    const mark = this.#nearest(draft.marks, press, 4);
    const selectTo = (/** @type {Stretch | undefined} */ reached) => {
      if (!anchor || !reached) return draft.select(null);
      if (reached === anchor && mark && !press.altKey) return draft.select(mark);
      draft.select({
        start: Math.min(anchor.start, reached.start),
        end: Math.max(anchor.end, reached.end),
      });
    };
    selectTo(pressed);
    return (/** @type {PointerEvent} */ event) => selectTo(this.#nearest(segments, event));
  }
}

/**
 * A name that mixes directions comes as several rectangles on one line.
 * @param {DOMRect[]} rectangles
 */
function joinTouching(rectangles) {
  /** @type {DOMRect[]} */
  const joined = [];
  for (const next of rectangles) {
    const last = joined.at(-1);
    const touches = last && next.left <= last.right + 1 && last.left <= next.right + 1;
    if (touches && Math.abs(next.top - last.top) < last.height / 2) {
      const left = Math.min(last.left, next.left);
      const width = Math.max(last.right, next.right) - left;
      joined[joined.length - 1] = new DOMRect(left, last.top, width, last.height);
    } else {
      joined.push(next);
    }
  }
  return joined;
}
