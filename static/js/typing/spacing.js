// Where spaces go: one between English words, none before punctuation or Chinese. No DOM here.
const LETTER = "[\\p{sc=Latin}\\p{sc=Greek}\\p{sc=Cyrillic}\\p{M}\\d]";
const CLOSER = "[,.!?;:)\\]}%…’”]";
const CHINESE = "[\\p{sc=Han}\\u3001-\\u303f\\uff01-\\uff0f\\uff1a-\\uff1f\\uff5e]";
const pattern = (source) => new RegExp(source, "u");

// An emoji may end in a combining mark, and Chinese may be followed by English punctuation.
const WANTS_SPACE = pattern(`(?!\\p{M})${LETTER}\\p{M}*$|(^|(?!${CHINESE}).)[,.!?;:)]$`);
const STARTS_WORD = pattern(`^${LETTER}`);
const STARTS_CLOSER = pattern(`^${CLOSER}`);
const TAKES_NO_SPACE = pattern(`^(${CLOSER}|${CHINESE}|['/-])`);
const ENDS_WORD = pattern(`${LETTER}$`);

/** Whether `next` follows `stem` with no space. A straight quote does if it closes one. */
const joins = (stem, next) => TAKES_NO_SPACE.test(next) || (next[0] === '"' && stem.split('"').length % 2 === 0);

const startsAlike = (text, start) => text.toLowerCase().startsWith(start.toLowerCase());

/** The suggestion that was made for `asked`, as it applies to `before`; null once typing has left it behind. */
export function fit({ text, replaces }, asked, before) {
  const stem = asked.slice(0, asked.length - replaces.length);
  if (!before.startsWith(asked)) return null;
  const typed = before.slice(stem.length);
  const continues = text.length > typed.length && startsAlike(text, typed);
  if (before === asked) return { text, replaces, continues };
  return continues ? { text: typed + text.slice(typed.length), replaces: typed, continues } : null; // As it was typed.
}

/** The suggestion, cut after the first word that it adds. */
export function firstWord({ text, replaces }) {
  const words = [...new Intl.Segmenter("zh", { granularity: "word" }).segment(text)];
  const word = words.find(({ segment, index }) => segment.trim() && index + segment.length > replaces.length);
  return { text: word ? text.slice(0, word.index + word.segment.length) : text, replaces };
}

/** How many characters of `after` the end of a suggestion repeats, in whole words. */
function overlap(text, from, after) {
  const splitsWord = (whole, at) => ENDS_WORD.test(whole.slice(0, at)) && STARTS_WORD.test(whole.slice(at));
  for (let length = text.length - from; length > 0; length--) {
    const part = text.slice(from, from + length);
    if (/[\s\p{Cs}]$/u.test(part) || !startsAlike(after, part)) continue;
    if (!splitsWord(text, from + length) && !splitsWord(after, length)) return length;
  }
  return 0;
}

/**
 * The text on each side of the caret once a suggestion is taken.
 * `spaced`, going in and coming out, says that the space before the caret is ours and not the typist's.
 */
export function afterPick({ before, after, spaced }, { text, replaces }) {
  let stem = before.slice(0, before.length - replaces.length);
  if (STARTS_CLOSER.test(text) || (spaced && joins(stem, text))) stem = stem.replace(/(\S) $/, "$1");
  // Completing a word from its middle must not double its end.
  if (replaces) after = after.slice(overlap(text, replaces.length, after));
  spaced = WANTS_SPACE.test(text) && !joins(stem + text, after);
  return { before: stem + text + (spaced ? " " : ""), after: spaced ? after.replace(/^ /, "") : after, spaced };
}

/** What becomes of our space when `typed` follows it; null if it may stay. `stem` is the text before the space. */
export function afterTyping(stem, typed, after) {
  if (typed === " ") return { before: stem + typed, after, spaced: false };
  if (typed !== "\n" && !joins(stem, typed)) return null;
  const spaced = STARTS_CLOSER.test(typed) && WANTS_SPACE.test(typed) && STARTS_WORD.test(after);
  return { before: stem + typed + (spaced ? " " : ""), after, spaced };
}
