// A name's spellings and mentions, of which some can be ticked for a verdict of their own.

import { send, withQuery } from "../api.js";
import { box, button, make } from "../dom.js";
import { paged } from "../paging.js";
import { inContext, written } from "./parts.js";
import { idOf } from "./queue.js";

/**
 * @param {NameView} name
 * @param {() => void} onTick
 */
export function mentionsOf(name, onTick) {
  /** @type {Set<string>} */
  const spellings = new Set();
  /** @type {Map<string, NameMention>} */
  const mentions = new Map();

  /**
   * @param {string} ariaLabel
   * @param {boolean} checked
   * @param {(isTicked: boolean) => unknown} note
   */
  function tick(ariaLabel, checked, note) {
    const input = make("input", { type: "checkbox", ariaLabel, checked });
    input.onchange = () => {
      note(input.checked);
      onTick();
    };
    return input;
  }

  /** @param {[string, number]} spelling */
  function spellingChip([text, count]) {
    const input = tick(text, false, (is) => (is ? spellings.add(text) : spellings.delete(text)));
    return make("label", {}, input, written(text), make("small", {}, count.toLocaleString("en")));
  }

  /** @param {NameMention} mention */
  function mentionLine(mention) {
    const { before, text, after, place, document, sentence } = mention;
    const key = JSON.stringify(place);
    const input = tick(before + text + after, mentions.has(key), (is) =>
      is ? mentions.set(key, mention) : mentions.delete(key),
    );
    const source = make("a", { title: `Open this sentence of ${document}` }, written(document));
    if (sentence) source.href = `#/mark/${sentence}`;
    return box("name-mention", make("label", {}, input, inContext(mention, name.type)), source);
  }

  const lines = box("concordance", ...name.mentions.map(mentionLine));
  const { more, restart } = paged(lines, async (offset) => {
    /** @type {{ total: number, mentions: NameMention[] }} */
    const found = await send("GET", withQuery(`mentions/${idOf(name.entity)}`, { offset }));
    return { total: found.total, items: found.mentions.map(mentionLine) };
  });
  const showAll = async () => {
    await restart();
    all.remove();
  };
  const all = button(`Show all ${name.count.toLocaleString("en")}`, showAll, { className: "more" });
  const isVaried = name.spellings.some(([text]) => text !== name.name);
  const element = box(
    "scroller",
    isVaried && box("name-spellings", ...name.spellings.map(spellingChip)),
    lines,
    name.count > name.mentions.length && all,
    more,
  );

  return {
    element,
    /** For a verdict. */
    ticked: () => ({
      spellings: [...spellings],
      places: [...mentions.values()].map((mention) => mention.place),
    }),
    /** The one to correct the edges of: one that is ticked, or has a ticked spelling. */
    example: () =>
      [...mentions.values(), ...name.mentions.filter(({ text }) => spellings.has(text))][0] ??
      (spellings.size ? { before: "", text: [...spellings][0], after: "" } : name.mentions[0]),
    /** @param {number} position */
    toggle: (position) => lines.querySelectorAll("input")[position]?.click(),
    untick() {
      for (const input of element.querySelectorAll("input")) input.checked = false;
      spellings.clear();
      mentions.clear();
      onTick();
    },
  };
}
