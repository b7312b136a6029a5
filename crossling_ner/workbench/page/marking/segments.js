// Where a sentence's words and letters begin and end, in code points as the server counts them.

const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });
const LETTERS = new Intl.Segmenter(undefined, { granularity: "grapheme" });

// Unicode counts an Indic conjunct as one letter, but a name may end inside it: संसद्|मा.
const AFTER_VIRAMA = /(?<=[\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d])(?=\p{L})/u;
// An ending may begin with a vowel sign: বাংলাদেশ|ের. These are the signs of Arabic, the scripts of
// India, Sinhala and Tibetan.
const VOWEL_SIGNS = [
  "064b-0650 093e-094c 09be-09cc 0a3e-0a4c 0abe-0acc 0b3e-0b4c 0bbe-0bcc",
  "0c3e-0c4c 0cbe-0ccc 0d3e-0d4c 0dcf-0ddf 0f71-0f7d",
]
  .join(" ")
  .replace(/ ?(\w{4})/g, "\\u$1");
const BEFORE_VOWEL_SIGN = new RegExp(`(?<![${VOWEL_SIGNS}])(?=[${VOWEL_SIGNS}])`, "u");
const BLANK = /^[\s\p{Cf}\p{Cc}]*$/u;

/** @typedef {Stretch & { isPunctuation: boolean }} Segment */

/**
 * Words and punctuation. The browser has dictionaries for the scripts without spaces.
 * @param {string} text
 */
export function wordsOf(text) {
  return locate([...WORDS.segment(text)].map(({ segment }) => segment));
}

/**
 * Letters as a reader sees them: each with its accents, and an emoji whole.
 * @param {string} text
 */
export function lettersOf(text) {
  return locate([...LETTERS.segment(text)].flatMap(({ segment }) => segment.split(AFTER_VIRAMA)));
}

/**
 * The `letters` of `text` without their vowel signs, where they have any.
 * @param {string} text
 * @param {Stretch[]} letters
 * @returns {Stretch[]}
 */
export function bareLettersOf(text, letters) {
  const characters = [...text];
  return letters.flatMap(({ start, end }) => {
    const [bare, sign] = characters.slice(start, end).join("").split(BEFORE_VOWEL_SIGN);
    return sign ? [{ start, end: start + [...bare].length }] : [];
  });
}

/**
 * @param {string[]} pieces which make up the whole text.
 * @returns {Segment[]} all but the blank ones.
 */
function locate(pieces) {
  let end = 0;
  return pieces.flatMap((piece) => {
    const start = end;
    end += [...piece].length;
    return BLANK.test(piece) ? [] : [{ start, end, isPunctuation: /^\p{P}+$/u.test(piece) }];
  });
}
