// Hover, click and the lasso. Dragging, the wheel and pinching are deck.gl's.
import { add } from "./dom.js";
import { arrivalPx } from "./overlay.js";

const MOST_DRAG_IN_A_CLICK_PX = 6;
const LASSO_STEP_PX = 5;
const TIP_OFFSET_PX = 16;

export class Pointer {
  constructor(node, wall) {
    Object.assign(this, { node, wall, isLassoing: false });
    this.tip = add(node, "div", "tip");
    this.tip.hidden = true;
    // Before deck.gl, which must not take a lasso for a drag.
    node.addEventListener("pointerdown", (event) => this.press(event), true);
    node.addEventListener("pointermove", (event) => this.move(event));
    node.addEventListener("pointerup", (event) => this.release(event));
    node.addEventListener("pointercancel", () => this.endLasso());
    node.addEventListener("pointerleave", () => this.hover(-1));
    node.addEventListener("wheel", () => this.hover(-1), { passive: true });
    node.addEventListener("dblclick", (event) => this.doubleClick(event));
  }

  pointOf(event) {
    const { left, top } = this.node.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  unitAt(point) {
    const { tiles, stage } = this.wall;
    return stage.frame ? tiles.at(point, stage.frame) : -1;
  }

  arrivalAt([x, y]) {
    const { frame } = this.wall.stage;
    return this.wall.arrivals.findLast(({ position }) => {
      const at = frame && position && frame.camera.toScreen(...position);
      return at && Math.max(Math.abs(at[0] - x), Math.abs(at[1] - y)) <= arrivalPx(frame) / 2;
    });
  }

  setLassoing(isOn) {
    this.isLassoing = isOn;
    this.node.classList.toggle("lassoing", isOn);
    this.wall.tools.showLassoing(isOn);
  }

  press(event) {
    this.pressed = event.isPrimary && event.button === 0 ? this.pointOf(event) : null;
    this.earlierClick = performance.now() - this.click?.at < 400 ? this.click : null;
    this.hover(-1);
    if (!this.pressed || !(this.isLassoing || event.shiftKey) || !this.wall.stage.frame) return;
    event.stopPropagation();
    this.node.setPointerCapture(event.pointerId);
    this.wall.lasso = [this.pressed];
  }

  move(event) {
    const point = this.pointOf(event);
    const { lasso } = this.wall;
    if (this.pressed && apart(point, this.pressed) > MOST_DRAG_IN_A_CLICK_PX) this.pressed = null;
    if (lasso && apart(point, lasso.at(-1)) >= LASSO_STEP_PX) {
      lasso.push(point);
      this.wall.drawOverlay();
    } else if (!event.buttons && event.pointerType !== "touch") {
      this.hover(this.arrivalAt(point) ? -1 : this.unitAt(point), point);
    }
  }

  release(event) {
    const { wall, pressed } = this;
    const { lasso } = wall;
    this.pressed = null;
    if (lasso) {
      const units = pressed ? [this.unitAt(pressed)] : wall.tiles.within(lasso, wall.stage.frame);
      this.endLasso();
      wall.select(units.filter((unit) => unit >= 0), { adds: event.shiftKey });
    } else if (pressed && !this.earlierClick) {
      this.click = { at: performance.now(), unit: this.unitAt(pressed) };
      const arrival = this.arrivalAt(pressed);
      if (arrival) wall.openArrival(arrival);
      else wall.open(this.click.unit);
    }
  }

  endLasso() {
    this.wall.lasso = null;
    this.setLassoing(false);
    this.wall.drawOverlay();
  }

  // The first click has opened a panel, and the wall may have moved aside for it.
  doubleClick(event) {
    const unit = this.click?.unit ?? -1;
    if (unit >= 0) this.wall.stage.lookAt(unit);
    else this.wall.stage.zoom(2.5, this.pointOf(event));
  }

  hover(unit, point) {
    const { wall, tip, node } = this;
    if (unit !== wall.hovered) {
      wall.hovered = unit;
      wall.drawOverlay();
      tip.hidden = unit < 0;
      node.classList.toggle("pointing", unit >= 0);
      if (unit >= 0) this.name(unit);
    }
    if (unit < 0) return;
    const beside = (at, length, room) =>
      at + TIP_OFFSET_PX + length < room ? at + TIP_OFFSET_PX : Math.max(at - TIP_OFFSET_PX - length, 0);
    const { right, bottom } = wall.stage.goal.room;
    const [x, y] = [beside(point[0], tip.offsetWidth, right), beside(point[1], tip.offsetHeight, bottom)];
    tip.style.translate = `${x}px ${y}px`;
  }

  name(unit) {
    const { table, view } = this.wall;
    this.tip.replaceChildren();
    add(this.tip, "strong", "", table.titleOf(unit));
    add(this.tip, "div", "", table.headlineOf(unit));
    const inUse = { heaps: [view.by], plot: [view.x, view.y] }[view.layout] ?? [];
    for (const field of new Set([view.colour, ...inUse])) {
      if (!field || table.headline.includes(field.name)) continue;
      add(this.tip, "div", "faint", `${field.title}: ${field.captionOf(unit) || "not recorded"}`);
    }
  }
}

function apart([x1, y1], [x2, y2]) {
  return Math.hypot(x2 - x1, y2 - y1);
}
