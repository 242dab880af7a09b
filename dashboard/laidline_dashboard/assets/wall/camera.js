// What part of the wall is in the window. `scale` is the pixels from one tile to the next.
const MARGIN_PX = 12;
// The tools stand beside the tiles and not over them.
const TOOLS_PX = 42;
const MOST_FITTED_PX = 220;

export class Camera {
  // `room` is the left, top, right and bottom of the window's part that no panel covers.
  constructor({ x, y, scale, width, height, room }) {
    Object.assign(this, { x, y, scale, width, height, room });
  }

  with(changes) {
    return new Camera({ ...this, ...changes });
  }

  toScreen(x, y) {
    return [(x - this.x) * this.scale + this.width / 2, (y - this.y) * this.scale + this.height / 2];
  }

  toWall(x, y) {
    return [(x - this.width / 2) / this.scale + this.x, (y - this.height / 2) / this.scale + this.y];
  }

  // At this scale, with a position of the wall at a point of the window.
  holding([x, y], scale, [atX, atY] = this.middle) {
    return this.with({ x: x - (atX - this.width / 2) / scale, y: y - (atY - this.height / 2) / scale, scale });
  }

  get middle() {
    const { left, top, right, bottom } = this.room;
    return [(left + right) / 2, (top + bottom) / 2];
  }

  shows(position) {
    const [x, y] = this.toScreen(...position);
    return x > this.room.left && x < this.room.right && y > this.room.top && y < this.room.bottom;
  }

  fitting({ bounds: [left, top, right, bottom], margins: own }) {
    const { room, middle } = this;
    const margins = own.with(2, own[2] + TOOLS_PX);
    const across = Math.max(room.right - room.left - margins[0] - margins[2] - 2 * MARGIN_PX, 40);
    const down = Math.max(room.bottom - room.top - margins[1] - margins[3] - 2 * MARGIN_PX, 40);
    const scale = Math.min(across / (right - left), down / (bottom - top), MOST_FITTED_PX);
    const at = middle.map((value, axis) => value + (margins[axis] - margins[axis + 2]) / 2);
    return this.holding([(left + right) / 2, (top + bottom) / 2], scale, at);
  }

  // Part of the way to another, along the path on which one point of the wall stands still.
  toward(goal, share) {
    const scale = this.scale * (goal.scale / this.scale) ** share;
    const zooms = Math.abs(goal.scale / this.scale - 1) > 1e-3;
    const way = zooms ? (1 / scale - 1 / this.scale) / (1 / goal.scale - 1 / this.scale) : share;
    return goal.with({ x: this.x + (goal.x - this.x) * way, y: this.y + (goal.y - this.y) * way, scale });
  }
}
