// The list of names, with its search, filters and order.

import { box, button, counted, fill, make, menu, outOf100, quiet } from "../dom.js";
import { typeLabel, typeOptions } from "../entity-types.js";
import { missedNames } from "./missed.js";
import { written } from "./parts.js";
import { ALL_NAMES } from "./place.js";

/** @import { Queue } from "./queue.js" */

/** @type {[string, string][]} */
const STATUSES = [
  ["", "any status"],
  ["unchecked", "not checked"],
  ["checked", "checked"],
  ["rejected", "not a name"],
  ["alike", "may be the same"],
  ["doubtful", "doubtful link"],
];
/** @type {[string, string][]} */
const ORDERS = [
  ["useful", "most useful first"],
  ["count", "commonest first"],
  ["-count", "rarest first"],
  ["confidence", "least sure first"],
  ["-confidence", "surest first"],
  ["name", "by name"],
  ["type", "by type"],
  ["status", "by status"],
];
const SIGNS = { "": "", checked: "✓", rejected: "✕" };

/**
 * @param {Queue} queue
 * @param {() => void} toCard moves the user's attention to the name on show.
 * @returns the element, its `search` field, and `draw`, which brings it up to date.
 */
export function nameList(queue, toCard) {
  const rows = box("name-rows");
  const more = button("Show more", () => queue.showMore(), { className: "more" });
  const tally = quiet();
  const missed = missedNames(queue);
  const scroller = box("scroller", rows, more, missed.element);
  const { search, element: filters } = filtersOf(queue, toCard, missed.search);
  /** @type {Map<string, { row: NameRow, element: HTMLElement }>} */
  const drawn = new Map();
  let shown = "";

  /**
   * A row keeps its element, since putting in another has the browser style all those after it.
   * @param {NameRow} row
   */
  function rowElement(row) {
    const onclick = () => queue.open(row.entity).then(toCard);
    const held = drawn.get(row.entity);
    const element = held?.element ?? make("button", { type: "button", tabIndex: -1, onclick });
    if (held?.row !== row) {
      fillRow(element, row);
      drawn.set(row.entity, { row, element });
    }
    const isCurrent = row.entity === queue.current?.entity;
    if (isCurrent || element.ariaCurrent) element.ariaCurrent = isCurrent ? "true" : null;
    return element;
  }

  function draw() {
    patch(rows, queue.rows.map(rowElement));
    more.hidden = !queue.hasMore;
    const isAll = Object.entries(ALL_NAMES).every(
      ([key, all]) => key === "order" || Reflect.get(queue.wanted, key) === all,
    );
    fill(tally, !isAll && `${counted(queue.total, "name")} found`);
    const current = /** @type {HTMLElement | null} */ (rows.querySelector("[aria-current]"));
    const place = `${queue.current?.entity} ${current?.offsetTop}`;
    if (current && place !== shown) keepInView(current, scroller);
    shown = place;
  }

  const headings = ["", "Name", "Type", "Count", "Sure"].map((text) => make("span", {}, text));
  const element = make(
    "section",
    { className: "card name-list", ariaLabel: "The names" },
    box("stack", filters, tally),
    box("name-row name-headings", ...headings),
    scroller,
  );
  return { element, search, draw };
}

/**
 * @param {Queue} queue
 * @param {() => void} toCard
 * @param {(query: string) => unknown} searchDocuments
 */
function filtersOf(queue, toCard, searchDocuments) {
  const { wanted } = queue;
  const search = make("input", {
    type: "search",
    placeholder: "Find a name, or add a missed one",
    ariaLabel: "Search the names",
    dir: "auto",
    value: wanted.query,
    oninput: () => Promise.all([queue.ask({ query: search.value }), searchDocuments(search.value)]),
    onkeydown: (event) => {
      if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      toCard();
    },
  });
  searchDocuments(wanted.query);

  /**
   * @param {string} label
   * @param {"type" | "status" | "order"} key
   * @param {[string, string][]} options
   */
  function choice(label, key, options) {
    const element = menu(label, options, () => queue.ask({ [key]: element.value }));
    if (!options.some(([value]) => value === wanted[key])) wanted[key] = ""; // a type now gone
    element.value = wanted[key];
    return element;
  }

  /**
   * @param {string} label
   * @param {"least_count" | "most_confidence"} key
   * @param {number} most
   */
  function limit(label, key, most) {
    const input = make("input", { type: "number", min: "0", max: String(most) });
    input.value = wanted[key] === ALL_NAMES[key] ? "" : String(wanted[key]);
    input.oninput = () => {
      const isGiven = input.value !== "" && input.validity.valid;
      return queue.ask({ [key]: isGiven ? input.valueAsNumber : ALL_NAMES[key] });
    };
    return make("label", {}, label, input);
  }

  const element = box(
    "name-filters",
    search,
    box(
      "menus",
      choice("Type", "type", typeOptions("all types")),
      choice("Status", "status", STATUSES),
      choice("Order", "order", ORDERS),
    ),
    box(
      "limits",
      limit("Count at least", "least_count", 1e8),
      limit("% sure at most", "most_confidence", 100),
    ),
  );
  return { element, search };
}

/**
 * @param {HTMLElement} element
 * @param {NameRow} row
 */
function fillRow(element, { name, type, count, confidence, status }) {
  element.className = `name-row ${status}`;
  fill(
    element,
    make("span", { className: "sign", title: status }, SIGNS[status]),
    make("span", { className: "heading" }, written(name)),
    make("span", {}, typeLabel(type)),
    make("span", {}, count.toLocaleString("en")),
    make("span", {}, count > 0 && `${outOf100(confidence)}%`),
  );
}

/**
 * Like `fill`, but those that stay are not laid out again, which in a long list is slow.
 * @param {HTMLElement} list
 * @param {Element[]} wanted
 */
function patch(list, wanted) {
  const kept = new Set(wanted);
  for (const child of [...list.children]) if (!kept.has(child)) child.remove();
  let next = list.firstElementChild;
  for (const element of wanted) {
    if (element === next) next = next.nextElementSibling;
    else list.insertBefore(element, next);
  }
}

/**
 * With a row or two around it. `scrollIntoView` would move the page as well.
 * @param {HTMLElement} row
 * @param {HTMLElement} scroller
 */
function keepInView({ offsetTop, offsetHeight }, scroller) {
  const least = offsetTop + 3 * offsetHeight - scroller.clientHeight;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, least), offsetTop - offsetHeight);
}
