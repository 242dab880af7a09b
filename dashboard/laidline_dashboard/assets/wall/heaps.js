// One heap of tiles for each value of a field, or for each range of a number.
import { roundStep, tidy, usualRange } from "./numbers.js";
import { grouped, natural } from "./text.js";

const MOST_NUMBERS = 24;
const RANGES = 16;
const MOST_LABELLED = 60;
const LEAST_LABEL_PX = 34;
export const NOT_RECORDED = "Not recorded";

// Stack units in rows from the bottom left corner, and return the height of the stack.
export function stack(positions, units, left, bottom, across) {
  units.forEach((unit, at) => {
    positions[2 * unit] = left + (at % across) + 0.5;
    positions[2 * unit + 1] = bottom - Math.floor(at / across) - 0.5;
  });
  return Math.ceil(units.length / across);
}

export function gathered(order, keyOf) {
  const groups = new Map();
  for (const unit of order) {
    const key = keyOf(unit);
    if (groups.has(key)) groups.get(key).push(unit);
    else groups.set(key, [unit]);
  }
  return groups;
}

function byRange(field, order) {
  const [low, high] = usualRange(field.numbers);
  const step = Math.max(roundStep((high - low || 1) / RANGES), field.is_date ? 1 : 0);
  const groups = gathered(order, (unit) => Math.floor(tidy(field.numbers[unit] / step)));
  const nameOf = (start) => {
    if (!field.is_date) return `${start} to ${tidy(start + step)}`;
    return step === 1 ? `${start}` : `${start}–${start + step - 1}`;
  };
  const steps = [...groups.keys()].filter(Number.isFinite).sort((a, b) => a - b);
  const named = steps.map((at) => ({ name: nameOf(tidy(at * step)), units: groups.get(at) }));
  return [...named, { name: NOT_RECORDED, units: groups.get(NaN) }];
}

function byValue(field, order) {
  const { names, ofUnit } = field.groups;
  const groups = gathered(order, (unit) => ofUnit[unit]);
  const named = names.map((name, value) => ({ name, units: groups.get(value) ?? [] }));
  const number = (heap) => field.numbers[heap.units[0]];
  const byName = named.length > 1000 ? () => 0 : (a, b) => natural(a.name, b.name);
  named.sort((a, b) => (field.spans ? number(a) - number(b) : b.units.length - a.units.length) || byName(a, b));
  return [...named, { name: NOT_RECORDED, units: groups.get(-1) }];
}

// Set the heaps side by side on shelves of this width, and return the height of them all.
function shelve(piles, width, gap) {
  let [left, top, tallest] = [0, 0, 0];
  for (const heap of piles) {
    if (left && left + heap.room > width) [left, top, tallest] = [0, top + tallest + gap.down, 0];
    Object.assign(heap, { left, top });
    left += heap.room + gap.across;
    tallest = Math.max(tallest, heap.down);
  }
  return top + tallest;
}

export function heaps(field, order, aspect) {
  const isRanged = field.spans && (field.is_date || field.labels.length > MOST_NUMBERS);
  const piles = (isRanged ? byRange : byValue)(field, order).filter((heap) => heap.units?.length);
  const usualHeight = Math.sqrt((1.8 * order.length) / aspect);
  // Where heaps are very many, only the large ones have room for a name until one zooms in.
  const labelled = Math.min(1, Math.sqrt(MOST_LABELLED / piles.length));
  const gap = {
    across: Math.max(0.03 * usualHeight * labelled, 0.3),
    down: Math.max(0.075 * usualHeight * labelled, 0.5),
  };
  for (const heap of piles) {
    heap.across = Math.ceil(Math.sqrt(heap.units.length));
    heap.down = Math.ceil(heap.units.length / heap.across);
    heap.room = Math.max(heap.across, 0.2 * usualHeight * labelled ** 2);
  }
  const widths = Array.from({ length: 40 }, (_, at) => usualHeight * aspect * 0.6 * 1.03 ** at);
  const frames = widths.map((width) => Math.max(width / aspect, shelve(piles, width, gap)));
  const bottom = shelve(piles, widths[frames.indexOf(Math.min(...frames))], gap);
  const positions = new Float32Array(2 * order.length);
  for (const heap of piles) stack(positions, heap.units, heap.left, heap.top + heap.down, heap.across);

  const guides = (camera, passing) => {
    const words = [];
    for (const heap of piles) {
      const [x, y] = camera.toScreen(heap.left, heap.top);
      const room = (heap.room + 0.7 * gap.across) * camera.scale;
      const isSeen = x + room > 0 && x < camera.width && y > 0 && y < camera.height;
      if (room < LEAST_LABEL_PX || gap.down * camera.scale < 12 || !isSeen) continue;
      const count = heap.units.reduce((sum, unit) => sum + passing[unit], 0);
      const total = grouped(heap.units.length);
      const aside = count === heap.units.length ? total : `${grouped(count)} of ${total}`;
      words.push({ text: heap.name, aside, x, y: y - 9, anchor: "left", room });
    }
    return { lines: [], words };
  };
  const right = piles.reduce((most, heap) => Math.max(most, heap.left + heap.room), 0);
  const note = `One heap for each ${isRanged ? "range" : "value"} of ${field.title}.`;
  return { positions, bounds: [0, 0, right, bottom], margins: [0, 16, 0, 0], guides, note };
}
