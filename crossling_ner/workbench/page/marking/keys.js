// The keyboard, on any layout.

import { box, make } from "../dom.js";

/**
 * What a US keyboard has at the place of a key that types another script or, as the digits of
 * French keyboards do, needs Shift.
 * @param {KeyboardEvent} event
 */
export function keyOf({ key, code }) {
  if (/^[a-z,./]$/i.test(key) && !code.startsWith("Digit")) return key.toLowerCase();
  if (key.startsWith("Arrow") || key === "Delete") return key;
  const [, character] = /^(?:Digit|Numpad|Key)(\w)$/.exec(code) ?? [];
  const punctuation = { Comma: ",", Period: ".", Slash: "/" }[code];
  return character?.toLowerCase() ?? punctuation ?? key;
}

/** @type {[keys: string[], meaning: string][]} */
const KEYS = [
  [["←", "→"], "go to a word or a mark"],
  [["Shift", "←", "→"], "take in more words, or fewer"],
  [["1", "2", "…"], "mark the selection with that type"],
  [["T"], "give it the next type"],
  [[",", "."], "move its end by a letter"],
  [["Shift", ",", "."], "move its start by a letter"],
  [["Delete"], "remove the mark"],
  [["B", "F"], "go back or forward through your answers"],
  [["/"], "search"],
];

/** @param {boolean} open */
export function keyHelp(open) {
  const rows = KEYS.map(([keys, meaning]) =>
    box("key", make("span", {}, ...keys.map((key) => make("kbd", {}, key))), meaning),
  );
  return make(
    "details",
    { className: "help", open },
    make("summary", {}, "How to mark"),
    make(
      "p",
      {},
      "Click a word, or drag over several, then choose its type. Click a mark to change or " +
        "remove it. To leave out an ending or a prefix, drag the round handles. " +
        "Accept a sentence when every name in it is marked, even if it has none. " +
        "Skip one that is garbled, or that you are unsure of.",
    ),
    box("keys", ...rows),
  );
}
