// The canvas: deck.gl's gestures move the camera, and the tiles glide from layout to layout.
import { Camera } from "./camera.js";
import { add } from "./dom.js";
import { createLayer } from "./layer.js";
import { clamp } from "./numbers.js";

const GLIDE_MS = 520;
const WHEEL_MS = 140;
const GRID_FILL = 0.95;
// Gaps between smaller tiles would only show as a moiré.
const LEAST_SCALE_FOR_GAPS = 12;
// Overlapping tiles grow more slowly than the gaps between them, down to this share of their size.
const LEAST_FILL = 0.12;
const PARTING = 0.38;
const MOST_MAGNIFIED = 8;
const LEAST_MOST_TILE_PX = 600;

class Motion {
  constructor(from, ms) {
    const isWanted = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    Object.assign(this, { from, ms: isWanted ? ms : 0, began: performance.now() });
  }

  // From 0 to 1, quick at first and then gentle.
  get share() {
    return this.ms ? 1 - (1 - Math.min((performance.now() - this.began) / this.ms, 1)) ** 3 : 1;
  }
}

export class Stage {
  // `wall` is asked for each frame's `batches`, and told when one `isDrawn` or the camera `isMoved`.
  constructor(node, renderer, wall) {
    Object.assign(this, { node, wall, isFitted: true, pixelRatio: Math.min(devicePixelRatio, 2) });
    this.canvas = add(node, "canvas");
    this.canvas.ariaLabel = "The wall of papers. The arrow keys move it, and + and − zoom.";
    this.goal = new Camera({ x: 0, y: 0, scale: 1, ...wall.measures });
    this.device = renderer.then(() => new Promise((ready, failed) => this.start(ready, failed)));
  }

  start(onDeviceInitialized, onError) {
    this.layer = createLayer(() => (this.layout ? this.wall.batches(this.advance()) : []));
    this.deck = new deck.Deck({
      canvas: this.canvas,
      views: new deck.OrthographicView(),
      viewState: this.viewState,
      controller: { doubleClickZoom: false, doubleClickDragZoom: false, scrollZoom: { speed: 0.006 } },
      deviceProps: { webgl: { antialias: false } },
      useDevicePixels: this.pixelRatio,
      layers: [this.layer],
      getCursor: () => "inherit",
      onViewStateChange: (change) => this.follow(change),
      onAfterRender: () => this.finishFrame(),
      onDeviceInitialized,
      onError: (error) => {
        console.error(error);
        onError(error);
      },
    });
  }

  get viewState() {
    const { x, y, scale } = this.goal;
    const [minZoom, maxZoom] = this.scales.map(Math.log2);
    return { target: [x, y, 0], zoom: Math.log2(scale), minZoom, maxZoom };
  }

  // The least and the greatest scale.
  get scales() {
    if (!this.layout) return [1, 1];
    const mostTilePx = Math.max(MOST_MAGNIFIED * this.wall.realPx, LEAST_MOST_TILE_PX);
    return [this.goal.fitting(this.layout).scale / 2, this.scaleFor(mostTilePx)];
  }

  tilePxAt(scale) {
    if (!this.layout.overlaps) return scale < LEAST_SCALE_FOR_GAPS ? scale : scale * GRID_FILL;
    return scale * clamp((scale / this.wholeScale) ** -PARTING, LEAST_FILL, 1);
  }

  scaleFor(tilePx) {
    if (!this.layout.overlaps) return tilePx / GRID_FILL;
    const parting = this.wholeScale * (tilePx / this.wholeScale) ** (1 / (1 - PARTING));
    return clamp(parting, tilePx, tilePx / LEAST_FILL);
  }

  get wholeScale() {
    const { width, height } = this.goal;
    return this.goal.with({ room: { left: 0, top: 0, right: width, bottom: height } }).fitting(this.layout).scale;
  }

  follow({ viewState: { target, zoomX }, interactionState }) {
    if (!this.layout) return;
    const goal = this.goal.with({ x: target[0], y: target[1], scale: 2 ** zoomX });
    if (goal.x === this.goal.x && goal.y === this.goal.y && goal.scale === this.goal.scale) return;
    this.fly(goal, interactionState.isDragging ? 0 : WHEEL_MS);
  }

  // The wall cannot be pushed wholly out of the window.
  kept(goal) {
    const [left, top, right, bottom] = this.layout.bounds;
    const scale = clamp(goal.scale, ...this.scales);
    const [across, down] = [goal.width, goal.height].map((px) => (0.4 * px) / scale);
    const x = clamp(goal.x, left - across, right + across);
    return goal.with({ x, y: clamp(goal.y, top - down, bottom + down), scale });
  }

  // With no goal, it shows the whole wall.
  fly(goal, ms = GLIDE_MS) {
    this.isFitted = !goal;
    this.goal = goal ? this.kept(goal) : this.goal.fitting(this.layout);
    this.flight = this.frame && new Motion(this.frame.camera, ms);
    this.deck?.setProps({ viewState: this.viewState });
    this.wall.isMoved();
    this.redraw();
  }

  zoom(times, point = this.goal.middle) {
    const scale = clamp(this.goal.scale * times, ...this.scales);
    this.fly(this.goal.holding(this.goal.toWall(...point), scale, point));
  }

  positionOf(unit) {
    return this.layout.positions.subarray(2 * unit, 2 * unit + 2);
  }

  // With no size, the tile nearly fills the window.
  lookAt(unit, tilePx) {
    const { left, top, right, bottom } = this.goal.room;
    const scale = this.scaleFor(tilePx ?? 0.8 * Math.min(right - left, bottom - top));
    this.fly(this.goal.holding(this.positionOf(unit), scale));
  }

  reveal(unit) {
    const position = this.positionOf(unit);
    if (!this.goal.shows(position)) this.fly(this.goal.holding(position, this.goal.scale));
  }

  surround(positions) {
    const [xs, ys] = [0, 1].map((axis) => positions.map((position) => position[axis]));
    const bounds = [Math.min(...xs) - 0.6, Math.min(...ys) - 0.6, Math.max(...xs) + 0.6, Math.max(...ys) + 0.6];
    this.fly(this.goal.fitting({ bounds, margins: [16, 16, 16, 16] }));
  }

  // The view as the address keeps it, which is null for the whole wall.
  get view() {
    const { x, y, width, scale } = this.goal;
    return this.isFitted ? null : { x, y, width: width / scale };
  }

  goalFor(view) {
    return view && this.goal.with({ x: view.x, y: view.y, scale: this.goal.width / view.width });
  }

  // The camera jumps, and the tiles glide from where they were in the window.
  arrange(layout, view, { glides }) {
    const before = glides && this.frame;
    this.layout = layout;
    this.frame = null;
    this.fly(this.goalFor(view));
    this.glide = null;
    if (!before) return;
    const ratio = before.camera.scale / this.goal.scale;
    const origin = this.goal.toWall(...before.camera.toScreen(0, 0));
    const positions = before.positions.map((value, at) => origin[at % 2] + value * ratio);
    this.glide = new Motion({ positions, tilePx: before.tilePx }, GLIDE_MS);
  }

  // The window, or the part of it that panels cover, may have changed.
  measure() {
    const { measures } = this.wall;
    const { width, height, room } = this.goal;
    if (JSON.stringify({ width, height, room }) === JSON.stringify(measures)) return;
    this.goal = this.goal.with(measures);
    const isResized = measures.width !== width || measures.height !== height;
    if (this.layout) this.fly(this.isFitted ? null : this.goal, isResized ? 0 : GLIDE_MS);
  }

  // Returns the frame that is about to be drawn.
  advance() {
    const [flown, glided] = [this.flight?.share ?? 1, this.glide?.share ?? 1];
    const camera = flown < 1 ? this.flight.from.toward(this.goal, flown) : this.goal;
    let { positions } = this.layout;
    let tilePx = this.tilePxAt(camera.scale);
    if (glided < 1) {
      const { from } = this.glide;
      positions = positions.map((to, at) => from.positions[at] + (to - from.positions[at]) * glided);
      tilePx = from.tilePx + (tilePx - from.tilePx) * glided;
    }
    this.frame = {
      camera,
      positions,
      tilePx: Math.max(tilePx, 1),
      pixelRatio: this.canvas.width / camera.width,
      ground: this.wall.theme.ground,
      isGliding: glided < 1,
      isMoving: flown < 1 || glided < 1,
    };
    return this.frame;
  }

  finishFrame() {
    if (!this.frame) return;
    this.wall.isDrawn(this.frame);
    if (this.frame.isMoving) this.redraw();
  }

  redraw() {
    this.layer?.setNeedsRedraw();
  }

  sharpen(pixelRatio = this.pixelRatio) {
    this.deck.setProps({ useDevicePixels: pixelRatio });
    this.redraw();
  }

  destroy() {
    this.deck?.finalize();
    this.canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext();
  }
}
