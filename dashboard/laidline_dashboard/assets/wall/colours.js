// A colour for each unit, by a field, and the key to them. Zero is no colour: a plain picture.
import { clamp, quantile, sortedKnown } from "./numbers.js";
import { natural } from "./text.js";

// Paul Tol's colours for colour-blind readers. None is the orange that means a match.
// `fields.COLOURS` in the core is their number.
const PALETTE = [
  "#44aa99", "#cc6677", "#4b3aa6", "#ddcc77", "#88ccee", "#117733",
  "#aa4499", "#999933", "#882255", "#6699cc", "#661100",
];
const OTHERS = "#363b44";
export const BLANK = "#a6a6a6";
// Viridis, which also reads in grey.
export const SCALE = ["#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#fde725"];
const SHADES = 64;

export function channels(hex) {
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
}

// Four bytes as one number, in the order in which a graphics card reads them.
export function packed([first, second, third, fourth = 255]) {
  return (first | (second << 8) | (third << 16) | (fourth << 24)) >>> 0;
}

function shade(share) {
  const place = share * (SCALE.length - 1);
  const step = Math.min(Math.floor(place), SCALE.length - 2);
  const [from, to] = [SCALE[step], SCALE[step + 1]].map(channels);
  return packed(from.map((each, at) => Math.round(each + (to[at] - each) * (place - step))));
}

function byNumber(field) {
  const { numbers } = field;
  const sorted = sortedKnown(numbers);
  let [low, high] = [quantile(sorted, 0.02), quantile(sorted, 0.98)];
  if (low === high) [low, high] = [sorted[0], sorted.at(-1)];
  const shades = Array.from({ length: SHADES + 1 }, (_, step) => shade(step / SHADES));
  const stepOf = (number) => Math.round(SHADES * clamp((number - low) / (high - low || 1), 0, 1));
  const ofUnit = new Uint32Array(numbers.length).map((_, unit) => shades[stepOf(numbers[unit])] ?? 0);
  const blanks = numbers.length - sorted.length;
  return {
    ofUnit,
    scale: sorted.length ? { low, high, hasLower: sorted[0] < low, hasHigher: sorted.at(-1) > high } : null,
    entries: blanks ? [{ label: "Not recorded", colour: BLANK, count: blanks, code: 0 }] : [],
  };
}

// The commonest values get the colours. Where a filter leaves others, they take over the colours
// that are free, and a value that has one keeps it.
function coloursOfValues(names, totals, counts) {
  const commonest = (by) =>
    [...names.keys()].filter((value) => by[value]).sort((a, b) => by[b] - by[a] || a - b);
  const standing = commonest(totals).slice(0, PALETTE.length);
  const wanted = commonest(counts).slice(0, PALETTE.length);
  const newcomers = wanted.filter((value) => !standing.includes(value));
  const holders = standing.map((value) => (wanted.includes(value) ? value : (newcomers.shift() ?? value)));
  return new Map(holders.map((value, at) => [value, PALETTE[at]]));
}

function byValue(field, passing) {
  const { names, ofUnit: values } = field.groups;
  const totals = new Uint32Array(names.length);
  const counts = new Uint32Array(names.length);
  let others = 0;
  let blanks = 0;
  values.forEach((value, unit) => {
    if (value < 0) return void (blanks += passing[unit]);
    totals[value]++;
    counts[value] += passing[unit];
    others += passing[unit];
  });
  const codes = new Uint32Array(names.length).fill(packed(channels(OTHERS)));
  const entries = [];
  for (const [value, colour] of coloursOfValues(names, totals, counts)) {
    const code = (codes[value] = packed(channels(colour)));
    entries.push({ label: names[value], colour, code, count: counts[value], total: totals[value] });
    others -= counts[value];
  }
  entries.sort((a, b) => (field.spans ? 0 : b.total - a.total) || natural(a.label, b.label));
  if (others) entries.push({ label: "Others", colour: OTHERS, count: others, code: packed(channels(OTHERS)) });
  if (blanks) entries.push({ label: "Not recorded", colour: BLANK, count: blanks, code: 0 });
  return { ofUnit: new Uint32Array(values.length).map((_, unit) => codes[values[unit]] ?? 0), entries };
}

export function isOnScale(field) {
  return Boolean(field.spans) && (field.is_date || field.labels.length > PALETTE.length + 1);
}

// Only an entry that stands for one value has a `total`. Its `code` is its colour in `ofUnit`.
export function colouring(table, field, passing) {
  if (!field) return { ofUnit: new Uint32Array(table.count), entries: [] };
  return { field, ...(isOnScale(field) ? byNumber(field) : byValue(field, passing)) };
}
