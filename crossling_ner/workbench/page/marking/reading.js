// The part of the screen that holds the sentence. It shows all of it if it can, and knows whether
// its end has been in view.

import { box, make } from "../dom.js";

const SIZES = [1.55, 1.35, 1.2, 1.05]; // rem

export class Reading {
  hasShownEnd = false;
  #sentence;
  #onChange;
  #room = 0;

  /**
   * @param {HTMLElement} sentence
   * @param {Sentence} neighbours
   * @param {() => void} onChange is called when `hasShownEnd` may have changed.
   */
  constructor(sentence, { before, after }, onChange) {
    const neighbour = (/** @type {string} */ text) =>
      make("p", { className: "neighbour", dir: sentence.dir, lang: "" }, text);
    this.#sentence = sentence;
    this.#onChange = onChange;
    this.element = box("reading", neighbour(before), sentence, neighbour(after));
    this.element.onscroll = () => this.#noteEnd();
    new ResizeObserver(() => {
      // A notice, or a smaller window, may have hidden the end.
      if (this.element.clientHeight < this.#room) this.fit();
      else this.#noteEnd();
    }).observe(this.element);
  }

  /** Call once it is on the page. */
  fit() {
    const room = this.element.clientHeight;
    this.#room = room;
    this.hasShownEnd = false;
    for (const size of SIZES) {
      this.#sentence.style.fontSize = `${size}rem`;
      if (this.#sentence.offsetHeight <= room) break;
    }
    const spare = Math.max(0, room - this.#sentence.offsetHeight);
    this.element.scrollTop = this.#sentence.offsetTop - spare / 2;
    this.#noteEnd();
  }

  readOn() {
    this.element.scrollBy(0, 0.8 * this.element.clientHeight);
    this.#noteEnd();
  }

  #noteEnd() {
    const [end, edge] = [this.#sentence, this.element].map((e) => e.getBoundingClientRect().bottom);
    this.hasShownEnd ||= end <= edge + 2;
    this.#onChange();
  }
}
