// How each type of name looks.

import { make } from "./dom.js";
import { status } from "./status.js";

/** The types that the base models know, with what they mean. */
export const COMMON_TYPES = new Map([
  ["PER", "person"],
  ["LOC", "place"],
  ["ORG", "organisation"],
  ["DATE", "date"],
]);

const HUES = [70, 160, 255, 330, 25, 205, 120, 295];

/**
 * Give `element` the colour of `type`.
 * @template {HTMLElement | SVGElement} Painted
 * @param {Painted} element
 * @param {string} type
 */
export function paint(element, type) {
  const position = Math.max(0, status.settings.types.indexOf(type));
  const turns = Math.floor(position / HUES.length);
  element.style.setProperty("--hue", String(HUES[position % HUES.length] + 22 * turns));
  element.classList.add("painted");
  return element;
}

/** @param {string} type */
export function typeLabel(type) {
  return paint(make("bdi", { className: "type", title: type }, type), type);
}

/**
 * The options of a menu of the project's types.
 * @param {string} none what choosing no type is called.
 * @returns {[string, string][]}
 */
export function typeOptions(none) {
  return [
    ["", none],
    ...status.settings.types.map((type) => /** @type {[string, string]} */ ([type, type])),
  ];
}
