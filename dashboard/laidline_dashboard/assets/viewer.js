// Zoom and pan over one photograph, or over two locked together.
// The view is measured in one length of paper, which is `unit_px` pixels of each photograph:
// `size` is that length on the screen, and `x` and `y` lead from the window's middle to the pane's.
const SVG = "http://www.w3.org/2000/svg";
const LEAST_SIZE_PX = 20;
const MOST_ZOOM = 16;
const LEAST_ZOOM_FOR_TILES = 0.4;
const LONGEST_BAR_PX = 160;
const MOST_DRAG_IN_A_CLICK_PX = 4;

function add(parent, tag, className, text) {
  const node = parent.appendChild(document.createElement(tag));
  node.className = className;
  if (text) node.textContent = text;
  return node;
}

function place(node, left, top, width, height) {
  Object.assign(node.style, {
    left: `${left}px`,
    top: `${top}px`,
    width: `${width}px`,
    height: `${height}px`,
  });
}

// The longest of 1, 2 or 5 times a power of ten that is no longer than `most`.
function roundLength(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((step) => step * power <= most) ?? 1);
}

// The numbers of the tiles that show along one side of a pane.
function tilesShown(offsetPx, panePx, imagePx, zoom, tilePx) {
  const first = Math.max(0, Math.floor(-offsetPx / zoom / tilePx));
  const end = Math.ceil(Math.min(imagePx, (panePx - offsetPx) / zoom) / tilePx);
  return Array.from({ length: Math.max(end - first, 0) }, (_, step) => first + step);
}

class Pane {
  constructor(parent, image, data, hasBar) {
    this.image = image;
    this.tilePx = data.tile_px;
    this.tiles = new Set();
    this.dots = [];
    this.node = add(parent, "div", "pane");
    this.node.style.height = `${data.height}px`;
    this.sheet = add(this.node, "div", "sheet");
    if (image.whole) this.addPicture("overview", 0, 0, image.width, image.height);
    else this.addPicture("window", image.left, image.top, image.side, image.side);
    const marks = this.node.appendChild(document.createElementNS(SVG, "svg"));
    marks.setAttribute("class", "marks");
    this.marks = marks.appendChild(document.createElementNS(SVG, "path"));
    this.window = add(this.node, "div", "window");
    add(this.window, "span", "", "analysed window");
    this.bar = hasBar ? add(this.node, "div", "bar") : null;
  }

  addPicture(name, ...box) {
    const picture = add(this.sheet, "img", "");
    picture.src = `${this.image.pictures}/${name}?v=${this.image.version}`;
    picture.alt = "";
    place(picture, ...box);
  }

  toScreen(x, y) {
    return [this.x + x * this.zoom, this.y + y * this.zoom];
  }

  draw(view) {
    const { left, top, side, unit_px, marks, whole } = this.image;
    this.zoom = view.size / unit_px;
    this.x = this.node.clientWidth / 2 - (left + side / 2 + view.x * unit_px) * this.zoom;
    this.y = this.node.clientHeight / 2 - (top + side / 2 + view.y * unit_px) * this.zoom;
    this.sheet.style.transform = `translate(${this.x}px, ${this.y}px) scale(${this.zoom})`;
    this.sheet.classList.toggle("close", whole && this.zoom >= 2);
    place(this.window, ...this.toScreen(left, top), side * this.zoom, side * this.zoom);
    const strokes = marks.map(
      ([x1, y1, x2, y2]) => `M${this.toScreen(x1, y1)}L${this.toScreen(x2, y2)}`,
    );
    this.marks.setAttribute("d", strokes.join(""));
    for (const { node, point } of this.dots) place(node, ...this.toScreen(...point), 10, 10);
    if (this.bar) this.drawBar();
    if (whole && this.zoom >= LEAST_ZOOM_FOR_TILES) this.loadTiles();
  }

  drawBar() {
    const umOnScreen = this.image.um_per_px / this.zoom;
    const um = roundLength(LONGEST_BAR_PX * umOnScreen);
    this.bar.style.width = `${um / umOnScreen}px`;
    this.bar.textContent = um >= 1000 ? `${um / 1000} mm` : `${+um.toPrecision(1)} µm`;
  }

  loadTiles() {
    const { width, height } = this.image;
    const size = this.tilePx;
    for (const column of tilesShown(this.x, this.node.clientWidth, width, this.zoom, size)) {
      for (const row of tilesShown(this.y, this.node.clientHeight, height, this.zoom, size)) {
        const name = `${column}-${row}`;
        if (this.tiles.has(name)) continue;
        this.tiles.add(name);
        const x = column * size;
        const y = row * size;
        this.addPicture(name, x, y, Math.min(size, width - x), Math.min(size, height - y));
      }
    }
  }
}

class Viewer {
  constructor(root, data) {
    this.root = root;
    this.first = data.images[0];
    this.view = {};
    root.replaceChildren();
    this.row = add(root, "div", "panes");
    const withBar = data.images.find((image) => image.um_per_px);
    this.panes = data.images.map((image) => new Pane(this.row, image, data, image === withBar));
    this.addTools(data.images);
    for (const pane of this.panes) this.listenTo(pane);
    const startsWhole = this.panes.length === 1 && this.first.whole;
    const start = () => (startsWhole ? this.showWhole() : this.showWindow());
    new ResizeObserver(() => this.row.clientWidth && start()).observe(this.row);
  }

  addTools(images) {
    const tools = add(this.root, "div", "tools");
    const button = (label, action) => (add(tools, "button", "", label).onclick = action);
    if (this.first.whole) button("Whole image", () => this.showWhole());
    button("Window", () => this.showWindow());
    if (this.first.whole) button("Real pixels", () => this.show({ size: this.first.unit_px }));
    button("+", () => this.show({ size: this.view.size * 1.5 }));
    button("−", () => this.show({ size: this.view.size / 1.5 }));
    if (images.some((image) => image.marks.length)) {
      button("Hide the ruling", (event) => {
        const isHidden = this.row.classList.toggle("unmarked");
        event.target.textContent = isHidden ? "Show the ruling" : "Hide the ruling";
      });
    }
    this.status = add(tools, "span", "");
  }

  allowedSize(size) {
    return Math.min(Math.max(size, LEAST_SIZE_PX), MOST_ZOOM * this.first.unit_px);
  }

  show(changes) {
    Object.assign(this.view, changes);
    this.view.size = this.allowedSize(this.view.size);
    for (const pane of this.panes) pane.draw(this.view);
    const percent = Math.round(100 * this.panes[0].zoom);
    this.status.textContent = `${percent}% · scroll to zoom, drag to pan`;
  }

  showWhole() {
    const { left, top, side, width, height, unit_px } = this.first;
    const { clientWidth, clientHeight } = this.panes[0].node;
    this.show({
      x: (width / 2 - left - side / 2) / unit_px,
      y: (height / 2 - top - side / 2) / unit_px,
      size: unit_px * Math.min(clientWidth / width, clientHeight / height),
    });
  }

  showWindow() {
    const { clientWidth, clientHeight } = this.panes[0].node;
    this.show({ x: 0, y: 0, size: Math.min(clientWidth, clientHeight) });
  }

  // The place under the pointer stays there.
  zoomAt(node, event) {
    event.preventDefault();
    const size = this.allowedSize(this.view.size * Math.exp(-event.deltaY / 400));
    const shift = 1 / this.view.size - 1 / size;
    this.show({
      size,
      x: this.view.x + (event.offsetX - node.clientWidth / 2) * shift,
      y: this.view.y + (event.offsetY - node.clientHeight / 2) * shift,
    });
  }

  pick(pane, event) {
    if (pane.dots.length >= this.root.points) {
      for (const dot of pane.dots.splice(0)) dot.node.remove();
    }
    const point = [(event.offsetX - pane.x) / pane.zoom, (event.offsetY - pane.y) / pane.zoom];
    pane.dots.push({ node: add(pane.node, "div", "dot"), point });
    this.show({});
    if (pane.dots.length === this.root.points) this.root.picked(pane.dots.map((dot) => dot.point));
  }

  listenTo(pane) {
    const { node } = pane;
    let draggedPx = 0;
    node.onwheel = (event) => this.zoomAt(node, event);
    node.onpointerdown = (event) => {
      draggedPx = 0;
      node.setPointerCapture(event.pointerId);
    };
    node.onpointermove = (event) => {
      if (!node.hasPointerCapture(event.pointerId)) return;
      draggedPx += Math.hypot(event.movementX, event.movementY);
      const { x, y, size } = this.view;
      this.show({ x: x - event.movementX / size, y: y - event.movementY / size });
    };
    node.onclick = (event) => {
      if (this.root.points && draggedPx <= MOST_DRAG_IN_A_CLICK_PX) this.pick(pane, event);
    };
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("section");
  root.className = data.points ? "viewer picking" : "viewer";
  root.points = data.points;
  root.picked = (points) => setTriggerValue("picked", points);
  if (root.shown !== JSON.stringify(data)) {
    root.shown = JSON.stringify(data);
    new Viewer(root, data);
  }
}
