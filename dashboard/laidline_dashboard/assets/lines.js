// A sheet with its laid and chain lines drawn on it, and the tools that correct them.
// Every place is in the pixels of the image's file.
const SVG = "http://www.w3.org/2000/svg";
const MOST_DRAG_IN_A_CLICK_PX = 4;
const GRIP_PX = 8;
const HINTS = {
  look: "Scroll to zoom, and drag to pan.",
  chains: "Drag a line to move it. Click a line to remove it, or the paper to add one.",
  area: "Drag over the part of the sheet to measure.",
  ruler: "Click two marks on the ruler, far apart. Scroll to zoom.",
};

function add(parent, tag, attributes = {}) {
  const node = parent.appendChild(document.createElementNS(SVG, tag));
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

const path = (lines) => lines.map(([x1, y1, x2, y2]) => `M${x1},${y1}L${x2},${y2}`).join("");
const box = ([x1, y1, x2, y2]) => `M${x1},${y1}H${x2}V${y2}H${x1}Z`;

// How far a place lies from a line, as the shift that brings the line onto it.
function shiftOnto([x1, y1, x2, y2], { x, y }) {
  const length = Math.hypot(x2 - x1, y2 - y1);
  const [across, down] = [(y1 - y2) / length, (x2 - x1) / length];
  const distance = (x - x1) * across + (y - y1) * down;
  return [distance * across, distance * down];
}

function through(line, place) {
  const shift = shiftOnto(line, place);
  return line.map((value, at) => value + shift[at % 2]);
}

class Sheet {
  constructor(root, { picture, width, height, height_px }) {
    root.replaceChildren();
    this.svg = add(root, "svg", { height: height_px });
    add(this.svg, "image", { href: picture, width, height, preserveAspectRatio: "none" });
    this.layers = {};
    for (const name of ["laid", "chains", "area", "ruler"]) {
      this.layers[name] = add(this.svg, "path", { class: name });
    }
    const tools = root.appendChild(document.createElement("div"));
    tools.className = "tools";
    const button = (textContent, onclick) =>
      tools.append(Object.assign(document.createElement("button"), { textContent, onclick }));
    button("Whole image", () => this.look(0, 0, width, height));
    button("Hide the lines", ({ target }) => {
      target.textContent = this.svg.classList.toggle("bare") ? "Show the lines" : "Hide the lines";
    });
    this.hint = tools.appendChild(document.createElement("span"));
    this.look(0, 0, width, height);
    this.svg.onwheel = (event) => this.zoom(event);
    this.svg.onpointerdown = (event) => this.press(event);
    this.svg.onpointermove = (event) => this.held && this.drag(event);
    this.svg.onpointerup = (event) => this.held && this.release(event);
  }

  show(data, tell) {
    Object.assign(this, { data, tell, chains: data.chains, area: data.area, ruler: data.ruler });
    this.svg.dataset.tool = data.tool;
    this.hint.textContent = HINTS[data.tool];
    this.layers.laid.setAttribute("d", path(data.laid));
    this.draw();
  }

  draw() {
    this.layers.chains.setAttribute("d", path(this.chains));
    this.layers.area.setAttribute("d", this.area ? box(this.area) : "");
    this.layers.ruler.setAttribute("d", this.ruler ? path([this.ruler]) : "");
  }

  look(...view) {
    this.view = view;
    this.svg.setAttribute("viewBox", view.join(" "));
  }

  placeOf({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
  }

  // The place under the pointer stays there.
  zoom(event) {
    event.preventDefault();
    const { x, y } = this.placeOf(event);
    const [left, top, width, height] = this.view;
    const wanted = width * Math.exp(event.deltaY / 400);
    const times = Math.min(Math.max(wanted, 40), 2 * this.data.width) / width;
    this.look(x + (left - x) * times, y + (top - y) * times, width * times, height * times);
  }

  press(event) {
    this.svg.setPointerCapture(event.pointerId);
    const place = this.placeOf(event);
    const reach = GRIP_PX / this.svg.getScreenCTM().a;
    const isNear = (line) => Math.hypot(...shiftOnto(line, place)) < reach;
    const line = this.data.tool === "chains" ? this.chains.findIndex(isNear) : -1;
    this.held = { place, line, event, hasMoved: false };
  }

  drag(event) {
    const { place: from, line, event: first } = this.held;
    const movedPx = Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY);
    this.held.hasMoved ||= movedPx > MOST_DRAG_IN_A_CLICK_PX;
    if (!this.held.hasMoved) return;
    const to = this.placeOf(event);
    const [left, top, ...size] = this.view;
    if (line >= 0) this.chains = this.chains.with(line, through(this.chains[line], to));
    else if (this.data.tool === "area") this.area = [from.x, from.y, to.x, to.y];
    else this.look(left + from.x - to.x, top + from.y - to.y, ...size);
    this.draw();
  }

  release() {
    const { place, line, hasMoved } = this.held;
    const { tool } = this.data;
    this.held = null;
    if (tool === "area" && hasMoved) this.tell("area", this.area);
    if (tool === "ruler" && !hasMoved) this.markRuler(place);
    if (tool === "chains" && (line >= 0 || !hasMoved)) {
      if (line < 0) this.chains = [...this.chains, through(this.data.new_chain, place)];
      else if (!hasMoved) this.chains = this.chains.toSpliced(line, 1);
      this.tell("chains", this.chains);
    }
    this.draw();
  }

  markRuler({ x, y }) {
    const start = this.rulerStart;
    this.rulerStart = start ? null : [x, y];
    this.ruler = [...(start ?? [x, y]), x, y];
    if (start) this.tell("ruler", this.ruler);
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("section");
  if (root.picture !== data.picture) {
    root.picture = data.picture;
    root.sheet = new Sheet(root, data);
  }
  root.sheet.show(data, (what, places) => setTriggerValue("marked", { what, places }));
}
