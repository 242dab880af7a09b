// Which tiles are drawn in a frame, how each looks, and which lies under the pointer.
import { channels, packed } from "./colours.js";
import { WORDS } from "./layer.js";
import { VEILS } from "./shaders.js";

// Up to this size, all the tiles are drawn as points, and moving the camera costs nothing here.
const MOST_POINT_PX = 20;
const LEAST_REACH_PX = 5;
const LIFTED_PX = { open: 40, close: 28 };
const PLAIN_PAPER = "#f7f8f9";
const NO_PETAL = 255;

function glyphWords({ glyphs, count }) {
  const words = new Uint32Array(3 * count);
  const bytes = new Uint8Array(words.buffer).fill(NO_PETAL);
  const petals = glyphs.labels.length;
  glyphs.colours.forEach((colour, unit) => {
    bytes.set(glyphs.petals.slice(petals * unit, petals * (unit + 1)), 12 * unit);
    words[3 * unit + 2] = packed(channels(colour || PLAIN_PAPER));
  });
  return words;
}

export class Tiles {
  constructor(table, pictures) {
    Object.assign(this, { table, pictures });
    this.isGlyph = Uint8Array.from(table.pictures.slots, (slot) => slot < 0);
    this.glyphs = table.glyphs && glyphWords(table);
    this.looks = new Uint32Array(table.count);
    this.depths = new Float32Array(table.count);
    // Where tiles overlap, they lie in no order, so that no part of the catalogue hides another.
    this.shuffled = new Float32Array(table.count).map((_, unit) => (unit * 0.618034) % 1);
  }

  // With `isFocused`, all but the selected and the lifted are veiled a little while they are small.
  dress({ colours, passing, selected, isFocused, open, closest }) {
    Object.assign(this, { colours, passing, points: null });
    for (const unit of this.table.units) {
      const veil = !passing[unit] ? VEILS.failing : isFocused && !selected[unit] ? VEILS.aside : 0;
      this.looks[unit] = Math.round(255 * veil) | (selected[unit] ? 0xff00 : 0);
      this.depths[unit] = 0.9 * veil + 0.15 * this.shuffled[unit];
    }
    this.lifted = [...(open < 0 ? [] : [open]), ...closest];
    this.lifted.forEach((unit, at) => {
      const px = unit === open ? LIFTED_PX.open : LIFTED_PX.close;
      this.looks[unit] = packed([0, selected[unit] ? 255 : 0, px, 255]);
      this.depths[unit] = -0.9 + 0.01 * at;
    });
  }

  sizeOf(unit, frame) {
    return Math.max(frame.tilePx, (this.looks[unit] >> 16) & 0xff);
  }

  vertices(units, positions, source, copies) {
    const words = new Uint32Array(units.length * copies * WORDS);
    const floats = new Float32Array(words.buffer);
    let at = 0;
    for (const unit of units) {
      floats[at] = positions[2 * unit];
      floats[at + 1] = positions[2 * unit + 1];
      floats[at + 2] = this.depths[unit];
      words[at + 3] = this.colours[unit];
      words[at + 4] = this.looks[unit];
      if (source) words[at + 5] = source.cells[unit];
      else for (let part = 0; part < 3; part++) words[at + 5 + part] = this.glyphs[3 * unit + part];
      for (let copy = 1; copy < copies; copy++) words.copyWithin(at + copy * WORDS, at, at + WORDS);
      at += copies * WORDS;
    }
    return words;
  }

  // One batch for each source of pictures, and one for the glyphs, which have none.
  batchesOf(units, positions, isPoints, sourceOf) {
    const bySource = Map.groupBy(units, (unit) => (this.isGlyph[unit] ? null : sourceOf(unit)));
    return [...bySource].map(([source, own]) => ({
      name: `${source?.side} ${isPoints}`,
      isPoints,
      isGlyphs: !source,
      source,
      vertices: this.vertices(own, positions, source, isPoints ? 1 : 6),
    }));
  }

  inWindow({ camera, positions, tilePx }) {
    const across = (camera.width + tilePx) / 2 / camera.scale;
    const down = (camera.height + tilePx) / 2 / camera.scale;
    return this.table.units.filter(
      (unit) =>
        Math.abs(positions[2 * unit] - camera.x) < across &&
        Math.abs(positions[2 * unit + 1] - camera.y) < down,
    );
  }

  batches(frame) {
    const { pictures, lifted } = this;
    const { camera, positions, tilePx, pixelRatio } = frame;
    const isFar = tilePx <= MOST_POINT_PX;
    if (isFar && this.points?.positions !== positions) {
      const batches = this.batchesOf(this.table.units, positions, true, () => pictures.atlas);
      this.points = { positions, batches };
    }
    const near = [...lifted, ...(isFar ? [] : this.inWindow(frame))];
    const shelfOf = (unit) => pictures.shelfFor(this.sizeOf(unit, frame) * pixelRatio);
    if (!frame.isMoving) this.fetchSharper(near, shelfOf, frame);
    const batches = [
      ...this.batchesOf(near, positions, false, (unit) => pictures.sourceOf(unit, shelfOf(unit))),
      ...(isFar ? this.points.batches : []),
    ];
    return batches.map((batch) => {
      const { side = 1, texture } = batch.source ?? {};
      const uniforms = {
        ground: [...frame.ground.map((channel) => channel / 255), 1],
        middle: [camera.x, camera.y],
        halfWindow: [camera.width / 2, camera.height / 2],
        cellShare: [side / (texture?.width ?? 1), side / (texture?.height ?? 1)],
        scale: camera.scale,
        tilePx,
        cellPx: side,
        pixelRatio,
        petals: this.table.glyphs?.labels.length || 1,
        isReal: Number(side === this.table.pictures.window_px),
      };
      return { ...batch, texture, uniforms };
    });
  }

  // Those in front come first, and then those in the middle of the window.
  fetchSharper(units, shelfOf, { camera, positions }) {
    const away = (unit) =>
      Math.hypot(positions[2 * unit] - camera.x, positions[2 * unit + 1] - camera.y) +
      (this.depths[unit] < 0 ? 0 : this.passing[unit] ? 1e4 : 2e4);
    const pictured = [...new Set(units)].filter((unit) => !this.isGlyph[unit]);
    for (const [shelf, own] of Map.groupBy(pictured, shelfOf)) {
      if (shelf && own.some((unit) => !shelf.asked.has(unit))) {
        this.pictures.want(shelf, own.sort((a, b) => away(a) - away(b)));
      }
    }
  }

  // The foremost tile at a point of the window, or -1. Tiny tiles can be reached from beside them.
  at(point, frame) {
    const { camera, positions } = frame;
    const [x, y] = camera.toWall(...point);
    let [found, best] = [-1, Infinity];
    for (const unit of this.table.units) {
      const apart = Math.max(Math.abs(positions[2 * unit] - x), Math.abs(positions[2 * unit + 1] - y));
      const beyondPx = apart * camera.scale - this.sizeOf(unit, frame) / 2;
      const rank = beyondPx <= 0 ? this.depths[unit] : 2 + beyondPx;
      if (beyondPx <= LEAST_REACH_PX && rank < best) [found, best] = [unit, rank];
    }
    return found;
  }

  // The passing units whose middles lie inside an outline, which is a list of points of the window.
  within(outline, { camera, positions }) {
    const corners = outline.map((point) => camera.toWall(...point));
    const isInside = (x, y) => {
      let crossings = 0;
      for (let at = 0, before = corners.length - 1; at < corners.length; before = at++) {
        const [from, to] = [corners[before], corners[at]];
        if (from[1] > y === to[1] > y) continue;
        if (x < from[0] + ((y - from[1]) * (to[0] - from[0])) / (to[1] - from[1])) crossings++;
      }
      return crossings % 2 === 1;
    };
    return this.table.units.filter(
      (unit) => this.passing[unit] && isInside(positions[2 * unit], positions[2 * unit + 1]),
    );
  }
}
