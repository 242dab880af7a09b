// Two measurements against each other. Papers that lack one, or lie far off the scale, stand apart.
import { NOT_RECORDED, stack } from "./heaps.js";
import { roundStep, ticks, usualRange } from "./numbers.js";
import { grouped } from "./text.js";

const TICK_PX = 70;

function axis(field, length) {
  let [low, high] = usualRange(field.numbers);
  if (low === high) [low, high] = [low - 1, high + 1];
  return {
    holds: (unit) => field.numbers[unit] >= low && field.numbers[unit] <= high,
    placeOf: (value) => (length * (value - low)) / (high - low),
    // The round values between two places, at a scale of so many pixels a tile.
    ticks: (from, to, scale) => {
      const each = (high - low) / length;
      const step = Math.max(roundStep((TICK_PX * each) / scale), field.is_date ? 1 : 0);
      return ticks(low + Math.max(from, -1) * each, low + Math.min(to, length + 1) * each, step);
    },
  };
}

export function plot(xField, yField, order, aspect) {
  const height = 1.5 * Math.sqrt(Math.max(order.length, 80) / aspect);
  const width = 0.85 * aspect * height;
  const [across, up] = [axis(xField, width), axis(yField, height)];
  const positions = new Float32Array(2 * order.length);
  for (const unit of order) {
    positions[2 * unit] = across.placeOf(xField.numbers[unit]);
    positions[2 * unit + 1] = -up.placeOf(yField.numbers[unit]);
  }
  const apart = order.filter((unit) => !across.holds(unit) || !up.holds(unit));
  const lacksOne = (unit) => Number.isNaN(xField.numbers[unit] + yField.numbers[unit]);
  const piles = [
    { text: NOT_RECORDED, units: apart.filter(lacksOne) },
    { text: "Off the scale", units: apart.filter((unit) => !lacksOne(unit)) },
  ].filter((heap) => heap.units.length);
  const aside = width + 1 + 0.05 * height;
  const asideAcross = Math.ceil(Math.max(apart.length / (0.8 * height), Math.sqrt(apart.length) / 2));
  let floor = 0.5;
  for (const heap of piles) {
    heap.top = floor - stack(positions, heap.units, aside, floor, asideAcross);
    floor = heap.top - 0.08 * height;
  }

  const guides = (camera) => {
    const { room, scale } = camera;
    const [x0, y0] = camera.toScreen(0, 0);
    const [left, bottom] = [Math.max(x0 - 0.6 * scale, room.left + 48), Math.min(y0 + 0.6 * scale, room.bottom - 42)];
    const [right, top] = camera.toScreen(width + 0.6, -height - 0.6);
    const lines = [];
    const words = [];
    for (const value of across.ticks((left - x0) / scale, (camera.width - x0) / scale, scale)) {
      const x = x0 + across.placeOf(value) * scale;
      lines.push([x, top, x, bottom]);
      words.push({ text: `${value}`, x, y: bottom + 12, anchor: "center" });
    }
    for (const value of up.ticks((y0 - bottom) / scale, (y0 - room.top - 28) / scale, scale)) {
      const y = y0 - up.placeOf(value) * scale;
      lines.push([left, y, right, y]);
      words.push({ text: `${value}`, x: left - 6, y, anchor: "right" });
    }
    const middle = (left + Math.min(right, room.right)) / 2;
    words.push({ text: `${xField.title} →`, x: middle, y: bottom + 31, anchor: "center" });
    words.push({ text: `↑ ${yField.title}`, x: left - 30, y: Math.max(top - 12, room.top + 14), anchor: "left" });
    for (const { text, units, top } of piles) {
      const [x, y] = camera.toScreen(aside, top);
      words.push({ text, aside: grouped(units.length), x, y: y - 9, anchor: "left" });
    }
    return { lines, words };
  };
  return {
    positions,
    bounds: [-0.6, -height - 0.6, apart.length ? aside + asideAcross : width + 0.6, 0.6],
    margins: [40, 18, apart.length ? 80 : 10, 32],
    overlaps: true,
    guides,
    note: `${yField.title} against ${xField.title}.`,
  };
}
