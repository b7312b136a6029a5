// How good the model is, and whether to go on.

import { failureNotice, learnNow } from "../activity.js";
import { send } from "../api.js";
import { carefulCard } from "../careful.js";
import { box, button, counted, fill, make, menu, outOf100, quiet } from "../dom.js";
import { paint, typeLabel, typeOptions } from "../entity-types.js";
import { status, watchPart } from "../status.js";
import { markedText, mentionLink } from "../text.js";
import { learningCurve } from "./chart.js";

/** @type {Record<string, [address: string, label: string]>} By verdict. */
const NEXT_STEPS = {
  enough: ["#/results", "See the results"],
  stuck: ["#/results", "Check the results"],
  types: ["#/search", "Search for examples"],
  fell: ["#/search", "Look through your answers"],
};

/**
 * @param {HTMLElement} main
 * @param {AbortSignal} signal
 */
export function progressScreen(main, signal) {
  const report = box("stack wide");
  const learn = button("Learn from my latest answers", learnNow);
  const careful = carefulCard(signal);
  const isCarefulPressing = () => ["offered", "downloading"].includes(status.careful.state);
  fill(main, failureNotice(signal), report);

  async function show() {
    /** @type {Progress} */
    const progress = await send("GET", "progress");
    const { verdict, headline, detail } = progress.advice;
    const isUndecided = verdict === "pays" && status.learning.is_comparing;
    const next = NEXT_STEPS[verdict] ?? ["#/mark", "Carry on marking"];
    fill(
      report,
      make(
        "section",
        { className: "advice stack" },
        make("h1", {}, isUndecided ? "Working out whether more marking pays…" : headline),
        make("p", {}, detail),
        box("line", make("a", { className: "button primary", href: next[0] }, next[1]), learn),
      ),
      isCarefulPressing() && careful,
      progress.curve.length > 0 && curveCard(progress),
      !isCarefulPressing() && careful,
      progress.overlooked.length > 0 && overlookedCard(progress.overlooked),
      typesCard(progress.types),
      contradictionsCard(progress),
    );
  }

  const canLearn = () =>
    status.learning.ready && status.learning.unlearned > 0 && status.learning.state !== "training";
  watchPart(canLearn, () => learn.toggleAttribute("hidden", !canLearn()), signal);
  watchPart(
    () => [status.learning.round, status.learning.is_comparing, status.counts, isCarefulPressing()],
    show,
    signal,
  );
}

/** @param {Progress} progress */
function curveCard({ curve, held_out }) {
  const plot = box("plot");
  const draw = () => {
    const points = curve.flatMap(({ sentences, all, types }) => {
      const score = choice.value ? types[choice.value] : all;
      return score ? [{ sentences, ...score }] : [];
    });
    if (!points.length)
      return fill(plot, quiet("No sentence that tests the model has this type yet."));
    const chart = learningCurve(points, plot.clientWidth);
    fill(plot, choice.value ? paint(chart, choice.value) : chart);
  };
  const choice = menu("Type to plot", typeOptions("all types"), draw);
  let drawnWidth = 0;
  new ResizeObserver(() => {
    if (!plot.clientWidth || plot.clientWidth === drawnWidth) return;
    drawnWidth = plot.clientWidth;
    requestAnimationFrame(draw);
  }).observe(plot);
  return make(
    "section",
    { className: "card stack" },
    box("line spread", make("h2", {}, "How well the model finds names"), choice),
    plot,
    quiet(
      "The score (F1) is 100 when every name is found exactly, and nothing else is. It is measured " +
        `on ${counted(held_out, "sentence")} of yours, drawn at random and shown to you with no ` +
        "suggestions. It is that of a copy of the model that never saw them; the model that you " +
        "keep learns from them too. Its score on documents like these is probably within the " +
        "shaded band (a 95% interval).",
    ),
  );
}

/** @param {Progress["overlooked"]} overlooked */
function overlookedCard(overlooked) {
  const rows = overlooked.map(({ sentence, text }) =>
    make("a", { className: "row", href: `#/mark/${sentence}` }, markedText(text, [])),
  );
  return make(
    "section",
    { className: "card stack" },
    make("h2", {}, "Did you overlook a name?"),
    quiet(
      "These sentences test the model. You marked nothing in them, but it is sure of a name in " +
        "each. If you are right, leave them. If not, the score is too low until you mark them.",
    ),
    box("rows", ...rows),
  );
}

/** @param {Progress["types"]} types */
function typesCard(types) {
  const rows = types.map(({ type, examples, too_few, score }) =>
    make(
      "tr",
      {},
      make("td", {}, typeLabel(type)),
      make("td", { className: "figure" }, examples.toLocaleString("en")),
      make("td", { className: "figure" }, score ? outOf100(score.f1) : "–"),
      make(
        "td",
        { className: "quiet" },
        score &&
          `${outOf100(score.low)} to ${outOf100(score.high)}, from ${counted(score.names, "name")}`,
        too_few && make("div", {}, make("a", { href: "#/search" }, "Too few examples")),
      ),
    ),
  );
  const head = make(
    "tr",
    {},
    make("th", {}, "Type"),
    make("th", { className: "figure" }, "Examples"),
    make("th", { className: "figure" }, "Score"),
    make("th", {}, "Likely range"),
  );
  const table = make("table", {}, make("thead", {}, head), make("tbody", {}, ...rows));
  return make(
    "section",
    { className: "card stack" },
    make("h2", {}, "Type by type"),
    box("by-type", table),
  );
}

/** @param {Progress} progress */
function contradictionsCard({ contradictions, contradiction_count: count }) {
  const items = contradictions.map(({ name, readings }) => {
    const label = (/** @type {string | null} */ type) =>
      type ? typeLabel(type) : make("span", { className: "type" }, "unmarked");
    const tallies = readings.map(({ type, instead, count }) =>
      make(
        "span",
        { className: "aside" },
        label(type),
        instead && make("span", {}, " on “", make("bdi", {}, instead), "”"),
        ` ${counted(count, "time")}`,
      ),
    );
    const examples = readings.flatMap(({ type, examples }) =>
      examples.map((example) => mentionLink(example, type ?? "")),
    );
    return make(
      "details",
      { className: "contradiction" },
      make("summary", {}, make("bdi", {}, name), ...tallies),
      box("rows", ...examples),
    );
  });
  const shown = count > items.length ? ` These are the commonest ${items.length} of ${count}.` : "";
  return make(
    "section",
    { className: "card stack" },
    make("h2", {}, "Marks that disagree"),
    quiet(
      count
        ? `The same words have different types, different edges, or no mark. Some may be right both ways; open a sentence to change one that is not.${shown}`
        : "None. You have marked each name the same way throughout.",
    ),
    count > 0 && box("rows", ...items),
  );
}
