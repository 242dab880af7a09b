// Words and numbers as Laidline compares and writes them. This follows `domain/text.py`.
const INVISIBLE = /[\u200b\u200e\u200f\u2060\ufeff]/g;
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", æ: "ae", œ: "oe", "’": "'" };
const IS_PLAIN = /^[!-~]*$/;

// By way of the capitals, so that ß is ss, as in Python's casefold.
function caseless(text) {
  return text.toUpperCase().toLowerCase().replaceAll("ς", "σ");
}

export function folded(text) {
  if (IS_PLAIN.test(text)) return text.toLowerCase();
  return caseless(text.normalize("NFC").replace(INVISIBLE, "")).trim().replace(/\s+/g, " ");
}

export function unaccented(text) {
  if (IS_PLAIN.test(text)) return text.toLowerCase();
  const letters = caseless(folded(text).normalize("NFKD")).replace(/[\u0300-\u036f]/g, "");
  return letters.normalize("NFC").replace(/[øłđðħæœ’]/g, (letter) => PLAIN_LETTERS[letter]);
}

export const natural = new Intl.Collator("en", { numeric: true }).compare;
export const grouped = new Intl.NumberFormat("en").format;

export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function short(number) {
  return String(Math.abs(number) >= 1000 ? Math.round(number) : +number.toPrecision(3));
}
