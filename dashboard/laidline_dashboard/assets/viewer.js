// Zoom and pan over one photograph, or over two locked together.
// The view is measured in window sides, so photographs of different scales stay in step.
function add(parent, tag, className, text) {
  const node = parent.appendChild(document.createElement(tag));
  node.className = className;
  if (text) node.textContent = text;
  return node;
}

function place(node, left, top, width, height) {
  Object.assign(node.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
}

class Pane {
  constructor(parent, image, data) {
    Object.assign(this, { image, tilePx: data.tile_px, tiles: new Set() });
    this.node = add(parent, "div", "pane");
    this.node.style.height = `${data.height}px`;
    this.sheet = add(this.node, "div", "sheet");
    this.picture("overview", 0, 0, image.width, image.height);
    this.window = add(this.node, "div", "window");
    add(this.window, "span", "", "analysed window");
    this.bar = image.um_per_px && add(this.node, "div", "bar");
    this.dots = [];
  }

  picture(name, ...box) {
    const img = add(this.sheet, "img", "");
    Object.assign(img, { src: `${this.image.pictures}/${name}?v=${this.image.version}`, alt: "" });
    place(img, ...box);
  }

  draw(view) {
    const { left, top, side, width, height, um_per_px } = this.image;
    const zoom = (this.zoom = view.size / side);
    this.x = this.node.clientWidth / 2 - (left + side * (0.5 + view.x)) * zoom;
    this.y = this.node.clientHeight / 2 - (top + side * (0.5 + view.y)) * zoom;
    this.sheet.style.transform = `translate(${this.x}px, ${this.y}px) scale(${zoom})`;
    this.sheet.classList.toggle("close", zoom >= 2);
    place(this.window, this.x + left * zoom, this.y + top * zoom, view.size, view.size);
    for (const [dot, x, y] of this.dots) place(dot, this.x + x * zoom, this.y + y * zoom, 10, 10);
    if (this.bar) {
      const um = 10 ** Math.floor(Math.log10((250 * um_per_px) / zoom));
      this.bar.style.width = `${(um / um_per_px) * zoom}px`;
      this.bar.textContent = um >= 1000 ? `${um / 1000} mm` : `${um} µm`;
    }
    if (zoom < 0.4) return;
    const size = this.tilePx;
    const span = (offset, shown, whole) => [
      Math.max(0, Math.floor(-offset / zoom / size)),
      Math.min(whole, (shown - offset) / zoom) / size,
    ];
    const across = span(this.x, this.node.clientWidth, width);
    const down = span(this.y, this.node.clientHeight, height);
    for (let column = across[0]; column < across[1]; column++) {
      for (let row = down[0]; row < down[1]; row++) {
        if (this.tiles.has(`${column}-${row}`)) continue;
        this.tiles.add(`${column}-${row}`);
        const [x, y] = [column * size, row * size];
        this.picture(`${column}-${row}`, x, y, Math.min(size, width - x), Math.min(size, height - y));
      }
    }
  }
}

function build(root, data) {
  root.replaceChildren();
  const row = add(root, "div", "panes");
  const panes = data.images.map((image) => new Pane(row, image, data));
  const tools = add(root, "div", "tools");
  const { left, top, side, width, height } = data.images[0];
  const view = {};
  const show = (changes) => {
    Object.assign(view, changes);
    view.size = Math.min(Math.max(view.size, 20), 16 * side);
    for (const pane of panes) pane.draw(view);
    status.textContent = `${Math.round(100 * panes[0].zoom)}% · scroll to zoom, drag to pan`;
  };
  const whole = () => show({
    x: (width / 2 - left) / side - 0.5,
    y: (height / 2 - top) / side - 0.5,
    size: side * Math.min(panes[0].node.clientWidth / width, data.height / height),
  });
  const inWindow = () => show({ x: 0, y: 0, size: Math.min(panes[0].node.clientWidth, data.height) });
  const buttons = {
    "Whole image": whole,
    Window: inWindow,
    "Real pixels": () => show({ size: side }),
    "+": () => show({ size: view.size * 1.5 }),
    "−": () => show({ size: view.size / 1.5 }),
  };
  for (const [label, action] of Object.entries(buttons)) add(tools, "button", "", label).onclick = action;
  const status = add(tools, "span", "");
  new ResizeObserver(() => row.clientWidth && (panes.length > 1 ? inWindow : whole)()).observe(row);

  for (const pane of panes) {
    const { node } = pane;
    let dragged = 0;
    node.onwheel = (event) => {
      event.preventDefault();
      const size = Math.min(Math.max(view.size * Math.exp(-event.deltaY / 400), 20), 16 * side);
      const shift = 1 / view.size - 1 / size;
      const [x, y] = [event.offsetX - node.clientWidth / 2, event.offsetY - node.clientHeight / 2];
      show({ size, x: view.x + x * shift, y: view.y + y * shift });
    };
    node.onpointerdown = (event) => {
      dragged = 0;
      node.setPointerCapture(event.pointerId);
    };
    node.onpointermove = (event) => {
      if (!node.hasPointerCapture(event.pointerId)) return;
      dragged += Math.hypot(event.movementX, event.movementY);
      show({ x: view.x - event.movementX / view.size, y: view.y - event.movementY / view.size });
    };
    node.onclick = (event) => {
      if (dragged > 4 || !root.points) return;
      if (pane.dots.length >= root.points) for (const [dot] of pane.dots.splice(0)) dot.remove();
      const point = [(event.offsetX - pane.x) / pane.zoom, (event.offsetY - pane.y) / pane.zoom];
      pane.dots.push([add(node, "div", "dot"), ...point]);
      show({});
      if (pane.dots.length === root.points) root.picked(pane.dots.map(([, x, y]) => [x, y]));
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
    build(root, data);
  }
}
