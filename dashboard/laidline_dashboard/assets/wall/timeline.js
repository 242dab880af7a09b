// Tiles stacked over their years. Undated papers stand apart, at the end.
import { gathered, stack } from "./heaps.js";
import { roundStep, ticks } from "./numbers.js";
import { grouped } from "./text.js";

const YEARS_A_STACK = [1, 2, 5, 10, 20, 50, 100];
// Longer steps are taken only where they make the tiles this much larger.
const WORTH_A_LONGER_STEP = 1.3;
const TICK_PX = 64;

// The width of a stack at which the tiles come out largest. `frame` is the window's height in tiles.
function bestShape(dates, years, undated, aspect) {
  const sizes = new Map();
  for (const date of dates) {
    const step = Math.floor(date / years);
    sizes.set(step, (sizes.get(step) ?? 0) + 1);
  }
  const first = Math.min(...sizes.keys());
  const length = Math.max(...sizes.keys()) - first + 1;
  const tallest = Math.max(...sizes.values());
  const shapes = Array.from({ length: Math.min(tallest, 400) }, (_, at) => {
    const across = at + 1;
    const pitch = across + Math.min(0.12 * across, 1);
    const down = Math.max(Math.ceil(tallest / across), Math.ceil(Math.sqrt(undated)));
    const frame = Math.max(down, (length * pitch + undated / down) / aspect);
    return { years, first, length, across, pitch, down, frame };
  });
  return shapes.reduce((best, shape) => (shape.frame < best.frame ? shape : best));
}

export function timeline(field, order, aspect) {
  const dates = field.numbers.filter(Number.isFinite);
  const undated = order.filter((unit) => Number.isNaN(field.numbers[unit]));
  const shapes = YEARS_A_STACK.map((years) => bestShape(dates.length ? dates : [0], years, undated.length, aspect));
  const least = Math.min(...shapes.slice(0, 4).map((shape) => shape.frame));
  const { years, first, length, across, pitch, down, frame } = shapes.find(
    (shape) => shape.frame <= least * WORTH_A_LONGER_STEP,
  );
  const positions = new Float32Array(2 * order.length);
  for (const [step, units] of gathered(order, (unit) => Math.floor(field.numbers[unit] / years))) {
    if (!Number.isNaN(step)) stack(positions, units, (step - first) * pitch, 0, across);
  }
  const end = length * pitch;
  const aside = end + 0.08 * frame;
  const asideAcross = Math.ceil(undated.length / down);
  stack(positions, undated, aside, 0, asideAcross);

  const guides = (camera) => {
    const [left, floor] = camera.toScreen(0, 0);
    const y = Math.min(floor + 16, camera.room.bottom - 12);
    const yearPx = (pitch * camera.scale) / years;
    const step = Math.max(roundStep(TICK_PX / yearPx), years);
    const lines = [[left, floor + 2, left + end * camera.scale, floor + 2]];
    const words = [];
    for (const year of dates.length ? ticks(first * years, (first + length) * years - 1, step) : []) {
      const x = left + (year - first * years) * yearPx;
      lines.push([x, floor + 2, x, floor + 22]);
      words.push({ text: `${year}`, x: x + 4, y, anchor: "left" });
    }
    if (undated.length) {
      const x = left + aside * camera.scale;
      while (words.at(-1)?.x > x - 36) words.pop();
      words.push({ text: "Undated", aside: grouped(undated.length), x, y, anchor: "left" });
    }
    return { lines, words };
  };
  const stacks = years === 1 ? "one year" : `${years} years`;
  return {
    positions,
    bounds: [0, -down, undated.length ? aside + asideAcross : end, 0],
    margins: [0, 0, undated.length ? 56 : 16, 22],
    guides,
    note: `Each paper stands at the middle of its date. A stack is ${stacks}.`,
  };
}
