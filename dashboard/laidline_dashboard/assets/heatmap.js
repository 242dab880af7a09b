// Heatmaps side by side, or one under another on a phone. Users' text is only set as textContent.
const SVG = "http://www.w3.org/2000/svg";
const CLICK_PX = 5; // a hand moves so far in a click

function add(parent, tag, className, text) {
  const node = parent.appendChild(document.createElement(tag));
  return Object.assign(node, { className, textContent: text ?? "" });
}

function drawLines(parent, viewBox, path) {
  const svg = parent.appendChild(document.createElementNS(SVG, "svg"));
  svg.setAttribute("viewBox", viewBox);
  svg.setAttribute("preserveAspectRatio", "none");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", path);
}

function drawTree(parent, brackets, size) {
  const top = 1.05 * brackets.at(-1)[1][1] || 1;
  const lines = brackets.map((corners) => `M${corners.map(([x, y]) => [x, 1 - y / top]).join("L")}`);
  drawLines(parent, `0 0 ${size} 1`, lines.join(""));
}

function drawNames(parent, stretches, size) {
  for (const { start, end, name } of stretches) {
    const { style } = add(parent, "div", "name", name);
    style.setProperty("--start", `${(100 * start) / size}%`);
    style.setProperty("--length", `${(100 * (end - start)) / size}%`);
  }
}

function drawKey(parent, pane) {
  const meaning = add(parent, "div", "meaning");
  add(meaning, "span", "", pane.key.meaning);
  if (pane.has_blanks) add(meaning, "span", "blank", "no value");
  const bar = add(parent, "div", "bar");
  bar.style.background = `linear-gradient(to right, ${pane.key.colours})`;
  const words = add(parent, "div", "words");
  for (const each of pane.key.words) add(words, "span", "", each);
  return add(bar, "div", "needle");
}

function drawPane(parent, pane, { stretches, labels }) {
  const size = labels.length;
  const root = add(parent, "div", "pane");
  add(root, "h4", "", pane.title);
  const tree = add(root, "div", "tree");
  if (pane.tree) drawTree(tree, pane.tree, size);
  const matrix = add(root, "div", "matrix");
  Object.assign(add(matrix, "img", ""), { src: pane.image, alt: pane.title });
  const borders = stretches.flatMap(({ start, end }) => (end - start > 1 ? [start, end] : []));
  drawLines(matrix, `0 0 ${size} ${size}`, borders.map((at) => `M${at} 0V${size}M0 ${at}H${size}`).join(""));
  drawNames(matrix, stretches, size);
  drawNames(add(root, "div", "under"), stretches, size);
  const needle = drawKey(add(root, "div", "key"), pane);
  const bytes = Uint8Array.from(atob(pane.values), (letter) => letter.charCodeAt(0));
  const [box, tip] = ["box", "tip"].map((name) => add(matrix, "div", name));
  return { matrix, box, tip, needle, key: pane.key, values: new Float32Array(bytes.buffer) };
}

function cellAt(event, size) {
  const { left, top, width } = event.currentTarget.getBoundingClientRect();
  const place = (px) => Math.min(Math.max(Math.floor((size * px) / width), 0), size - 1);
  return [place(event.clientY - top), place(event.clientX - left)];
}

// The first and last row, and the first and last column, between two cells.
function spanOf(from, to) {
  return [0, 1].map((way) => [Math.min(from[way], to[way]), Math.max(from[way], to[way])]);
}

function valueText(value, along, { has_numbers, words }) {
  if (Number.isNaN(value)) return "no value";
  if (has_numbers) return `${Number(value.toPrecision(4))}`;
  const place = along * (words.length - 1);
  const nearest = Math.round(place);
  return Math.abs(place - nearest) < 0.01 ? words[nearest] : `mostly ${words[nearest]}`;
}

// Every pane shows the same cells, and where their value lies on its key.
function point(panes, over, from, [row, column], labels) {
  const size = labels.length;
  const share = (cells) => `${(100 * cells) / size}%`;
  const [[top, bottom], [left, right]] = spanOf(from, [row, column]);
  for (const { box, tip, needle, key, values } of panes) {
    const value = values[row * size + column];
    const [width, height] = [share(right - left + 1), share(bottom - top + 1)];
    Object.assign(box.style, { top: share(top), left: share(left), width, height });
    box.hidden = tip.hidden = false;
    needle.hidden = Number.isNaN(value);
    const along = Math.min(Math.max((value - key.ends[0]) / (key.ends[1] - key.ends[0]), 0), 1);
    needle.style.left = `${100 * along}%`;
    const text = valueText(value, along, key);
    tip.textContent = tip === over.tip ? [labels[row], labels[column], text].join("\n") : text;
    Object.assign(tip.style, { top: share(row + 1), left: share(column + 0.5) });
    tip.style.translate = `-${share(column)} 16px`;
  }
}

function listen(panes, labels, open) {
  let pressed = null;
  const leave = () => {
    pressed = null;
    for (const pane of panes) pane.box.hidden = pane.tip.hidden = pane.needle.hidden = true;
  };
  leave();
  for (const pane of panes) {
    pane.matrix.onpointerdown = (event) => {
      if (event.button) return;
      pressed = { cell: cellAt(event, labels.length), x: event.clientX, y: event.clientY };
      pane.matrix.setPointerCapture(event.pointerId);
    };
    pane.matrix.onpointermove = (event) => {
      const cell = cellAt(event, labels.length);
      point(panes, pane, pressed?.cell ?? cell, cell, labels);
    };
    pane.matrix.onpointerup = (event) => {
      if (!pressed) return;
      const isDrag = Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > CLICK_PX;
      open(spanOf(pressed.cell, isDrag ? cellAt(event, labels.length) : pressed.cell));
      pressed = null;
    };
    pane.matrix.onpointerleave = pane.matrix.onpointercancel = leave;
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("section");
  root.replaceChildren();
  const row = add(root, "div", "panes");
  const middles = data.stretches.map(({ start, end }) => (start + end) / 2);
  const gaps = middles.slice(1).map((middle, at) => (middle - middles[at]) / data.labels.length);
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = `100px ${getComputedStyle(root).fontFamily}`;
  const widths = data.stretches.map(({ name }) => pen.measureText(name).width / 100);
  row.style.setProperty("--count", data.panes.length);
  row.style.setProperty("--gap", Math.min(1, ...gaps));
  row.style.setProperty("--longest", Math.max(...widths));
  row.style.setProperty("--blank", data.blank);
  const panes = data.panes.map((pane) => drawPane(row, pane, data));
  listen(panes, data.labels, (span) => setTriggerValue("opened", span));
}
