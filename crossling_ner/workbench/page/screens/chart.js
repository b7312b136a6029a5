// The learning curve: F1 on the held-out sentences against the sentences confirmed.

import { outOf100 } from "../dom.js";

const HEIGHT = 280;
const MARGIN = { left: 40, right: 40, top: 14, bottom: 46 };

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Round numbers from 0 to `most` or just past it.
 * @param {number} most
 */
function ticksTo(most) {
  const power = 10 ** Math.floor(Math.log10(most / 6));
  const step = power * ([1, 2, 5].find((factor) => 6 * factor * power >= most) ?? 10);
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, n) => n * step);
}

/**
 * @param {(Score & { sentences: number })[]} points in order; there is at least one.
 * @param {number} width about that of its place in pixels, so that its labels can be read.
 */
export function learningCurve(points, width) {
  const last = points[points.length - 1];
  const ticks = ticksTo(Math.max(last.sentences, 20));
  const x = (/** @type {number} */ sentences) =>
    MARGIN.left + ((width - MARGIN.left - MARGIN.right) * sentences) / ticks[ticks.length - 1];
  const y = (/** @type {number} */ f1) =>
    MARGIN.top + (HEIGHT - MARGIN.top - MARGIN.bottom) * (1 - f1);
  const trace = (/** @type {"f1" | "low" | "high"} */ key) =>
    points.map((point) => `${x(point.sentences)},${y(point[key])}`);
  const describe = (/** @type {typeof last} */ { sentences, f1, low, high }) =>
    `After ${sentences} sentences: ${outOf100(f1)}, probably from ${outOf100(low)} to ${outOf100(high)}`;

  return shape(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${width} ${HEIGHT}`,
      role: "img",
      "aria-label": describe(last),
    },
    ...[0, 0.25, 0.5, 0.75, 1].flatMap((f1) => [
      shape("line", { class: "grid", x1: x(0), x2: width - MARGIN.right, y1: y(f1), y2: y(f1) }),
      shape("text", { x: x(0) - 10, y: y(f1) + 4, "text-anchor": "end" }, outOf100(f1)),
    ]),
    ...ticks.map((tick) =>
      shape("text", { x: x(tick), y: y(0) + 20, "text-anchor": "middle" }, String(tick)),
    ),
    shape("text", { x: width / 2, y: HEIGHT - 4, "text-anchor": "middle" }, "sentences confirmed"),
    shape("polygon", {
      class: "band",
      points: [...trace("high"), ...trace("low").reverse()].join(" "),
    }),
    shape("line", {
      class: "whisker",
      x1: x(last.sentences),
      x2: x(last.sentences),
      y1: y(last.low),
      y2: y(last.high),
    }),
    shape("polyline", { class: "curve", points: trace("f1").join(" ") }),
    ...points.map((point) =>
      shape(
        "circle",
        { cx: x(point.sentences), cy: y(point.f1), r: 4.5 },
        shape("title", {}, describe(point)),
      ),
    ),
    shape(
      "text",
      { class: "latest", x: x(last.sentences) + 10, y: y(last.f1) + 5 },
      outOf100(last.f1),
    ),
  );
}
