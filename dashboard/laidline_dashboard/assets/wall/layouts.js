// Where the tiles stand. A layout measures in tiles, with y downwards, and is an object with:
//
//   positions  x and y of each unit's middle
//   bounds     left, top, right and bottom of all that is to be seen
//   overlaps   whether tiles may cover each other, and so should part as one zooms in
//   margins    the pixels that its labels need at the left, top, right and bottom
//   guides     gives its lines and words for a camera, in pixels
//   placeOf    gives the position of a place on the map, in layouts that have one
//   note       says how to read it
import { isOnScale } from "./colours.js";
import { heaps } from "./heaps.js";
import { plot } from "./plot.js";
import { timeline } from "./timeline.js";

export const LAYOUTS = { map: "Map", grid: "Grid", timeline: "Timeline", heaps: "Heaps", plot: "Plot" };
// Two shapes only, so that an address shows the same view in another window.
const WIDE = 2.3;
const TALL = 0.75;
// A map's distances are only rough, so it may be stretched this much to fill the window.
const MOST_STRETCH = 1.8;

function greatest(pairs) {
  const most = [0, 0];
  pairs.forEach((value, at) => (most[at % 2] = Math.max(most[at % 2], value)));
  return most;
}

function placed(table, pairs, positionOf) {
  const positions = new Float32Array(2 * table.count);
  for (const unit of table.units) positions.set(positionOf(pairs[2 * unit], pairs[2 * unit + 1]), 2 * unit);
  return positions;
}

function inSteps(table, place) {
  return place.map((value, axis) => (value - table.origin[axis]) / table.step);
}

function map(table, isTall) {
  const [width, height] = greatest(table.places);
  const aspect = isTall ? 1 / TALL : WIDE;
  const stretch = Math.max(Math.min((aspect * height) / width || 1, MOST_STRETCH), 1);
  const frame = Math.max(height, (width * stretch) / aspect) || 1;
  // Few papers stand in tight knots, and need more air between them than many do.
  const filled = Math.min(0.36 + 0.12 * Math.log10(table.count), 0.8);
  const tile = filled * frame * Math.sqrt(aspect / Math.max(table.count, 12));
  const turned = (x, y) => (isTall ? [y, x] : [x, y]);
  const positionOf = (x, y) => turned((x * stretch) / tile, y / tile);
  const [right, bottom] = positionOf(width, height);
  return {
    positions: placed(table, table.places, positionOf),
    bounds: [-0.6, -0.6, right + 0.6, bottom + 0.6],
    overlaps: true,
    placeOf: (place) => positionOf(...inSteps(table, place)),
  };
}

function grid(table, isTall) {
  const positionOf = (column, row) => (isTall ? [row, column] : [column, row]);
  const [right, bottom] = positionOf(...greatest(table.cells));
  const positions = placed(table, table.cells, positionOf);
  // An arrival has no cell, so it takes the corner of the one that is nearest to it on the map.
  const placeOf = (place) => {
    const [x, y] = inSteps(table, place);
    const apart = (unit) => Math.hypot(table.places[2 * unit] - x, table.places[2 * unit + 1] - y);
    const nearest = table.units.reduce((best, unit) => (apart(unit) < apart(best) ? unit : best));
    return [positions[2 * nearest] + 0.5, positions[2 * nearest + 1] + 0.5];
  };
  return { positions, bounds: [-0.5, -0.5, right + 0.5, bottom + 0.5], placeOf };
}

// The order within a heap or a year: by colour, and then so that like papers stay together.
function inOrder(table, colour) {
  const { cells } = table;
  const ranks = new Float64Array(table.count);
  if (colour && isOnScale(colour)) {
    colour.numbers.forEach((number, unit) => (ranks[unit] = Number.isNaN(number) ? Number.MAX_VALUE : number));
  } else if (colour) {
    const { names, ofUnit } = colour.groups;
    const totals = new Uint32Array(names.length);
    for (const value of ofUnit) if (value >= 0) totals[value]++;
    ofUnit.forEach((value, unit) => (ranks[unit] = value < 0 ? 1 : value / names.length - totals[value]));
  }
  return table.units.toSorted(
    (a, b) => ranks[a] - ranks[b] || cells[2 * a] - cells[2 * b] || cells[2 * a + 1] - cells[2 * b + 1],
  );
}

export function isPossible(name, table) {
  const needs = { timeline: table.date, heaps: table.shown.length, plot: table.numeric.length > 1 };
  return Object.hasOwn(LAYOUTS, name) && (!(name in needs) || Boolean(needs[name]));
}

// `view` has the layout's name, the fields `by`, `x` and `y`, and the field of the colours.
export function layOut(table, view, isTall) {
  const aspect = isTall ? TALL : WIDE;
  const makers = {
    map: () => map(table, isTall),
    grid: () => grid(table, isTall),
    timeline: () => timeline(table.date, inOrder(table, view.colour), aspect),
    heaps: () => heaps(view.by, inOrder(table, view.colour), aspect),
    plot: () => plot(view.x, view.y, inOrder(table, view.colour), aspect),
  };
  return { margins: [0, 0, 0, 0], guides: () => ({ lines: [], words: [] }), ...makers[view.layout]() };
}
