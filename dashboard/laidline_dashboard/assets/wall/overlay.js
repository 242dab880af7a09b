// What is drawn over the tiles: a layout's labels, the closest papers' numbers, arrivals, the
// lasso and the scale bar.
import { roundStep, tidy } from "./numbers.js";

const FONT_PX = 12;
const BADGE_PX = 8;
const ARRIVAL_PX = 60;
// Between larger tiles, lines would only spoil the pictures that they cross.
const MOST_JOINED_PX = 120;
const LASSO = "#0a6beb";
const BAR_PX = 70;
const LEAST_TILE_FOR_BAR_PX = 90;
// Up to this many tiles, each is named all the time.
const MOST_NAMED = 16;

export function rgb(channels, opacity = 1) {
  return `rgb(${channels.join(" ")} / ${opacity})`;
}

export function arrivalPx(frame) {
  return Math.max(frame.tilePx, ARRIVAL_PX);
}

function stroke(pen, points, style, width) {
  Object.assign(pen, { strokeStyle: style, lineWidth: width, lineJoin: "round" });
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.stroke();
}

function shortened(pen, text, room) {
  let letters = [...text].slice(0, 80);
  const written = () => letters.join("") + (letters.length < [...text].length ? "…" : "");
  while (letters.length > 1 && pen.measureText(written()).width > room) letters = letters.slice(0, -1);
  return written();
}

// A count beside a name gives way to the name.
function fitted(pen, word) {
  const { text, aside = "", room = 600 } = word;
  const hasRoom = pen.measureText(`${text} (${aside})`).width <= room;
  return { ...word, text: shortened(pen, text, room), aside: hasRoom ? aside : "" };
}

function write(pen, { text, aside, x, y, anchor }, theme) {
  Object.assign(pen, { textAlign: anchor, strokeStyle: rgb(theme.ground, 0.9), lineWidth: 4, lineJoin: "round" });
  const after = x + pen.measureText(`${text}  `).width;
  for (const [words, at, opacity] of [[text, x, 1], [aside, after, 0.62]]) {
    pen.strokeText(words, at, y);
    pen.fillStyle = rgb(theme.ink, opacity);
    pen.fillText(words, at, y);
  }
}

// The lines pass behind the pictures that they join.
function join(pen, origin, others, { width, height }, theme) {
  pen.save();
  for (const { x, y, size } of [origin, ...others]) {
    pen.beginPath();
    pen.rect(0, 0, width, height);
    pen.rect(x - size / 2, y - size / 2, size, size);
    pen.clip("evenodd");
  }
  for (const other of others) {
    const ends = [origin, other].map(({ x, y }) => [x, y]);
    stroke(pen, ends, rgb(theme.ground, 0.7), 3.5);
    stroke(pen, ends, rgb(theme.ink, 0.85), 1.25);
  }
  pen.restore();
}

// It stands in the corner of a tile, and mostly outside a small one.
function badge(pen, { x, y, size }, number, theme) {
  const offset = size / 2 - Math.min(size / 10, 2 * BADGE_PX);
  const corner = [x - offset, y - offset];
  Object.assign(pen, { fillStyle: rgb(theme.ink), strokeStyle: rgb(theme.ground), lineWidth: 1.5 });
  pen.beginPath();
  pen.arc(...corner, BADGE_PX, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
  Object.assign(pen, { fillStyle: rgb(theme.ground), textAlign: "center" });
  pen.fillText(number, corner[0], corner[1] + 0.5);
}

function frameOf(pen, { x, y, size }, style, width) {
  Object.assign(pen, { strokeStyle: style, lineWidth: width });
  pen.strokeRect(x - size / 2, y - size / 2, size, size);
}

function drawArrival(pen, spot, image, theme) {
  const box = [spot.x - spot.size / 2, spot.y - spot.size / 2, spot.size, spot.size];
  pen.fillStyle = rgb(theme.ground);
  pen.fillRect(...box);
  if (image.complete && image.naturalWidth) pen.drawImage(image, ...box);
  frameOf(pen, spot, rgb(theme.ground), 7);
  pen.setLineDash([6, 3]);
  frameOf(pen, spot, rgb(theme.ink), 3);
  pen.setLineDash([]);
}

function scaleBar({ camera: { room }, tilePx }, windowMm) {
  const mm = roundStep((BAR_PX * windowMm) / tilePx);
  const [right, y] = [room.right - 60, room.bottom - 16];
  const left = right - (mm * tilePx) / windowMm;
  const text = mm >= 1 ? `${mm} mm` : `${tidy(1000 * mm)} µm`;
  return { ends: [[left, y], [right, y]], word: { text, x: (left + right) / 2, y: y - 12, anchor: "center" } };
}

// Returns the words. For a file, which sets them as text, they are only cut to fit at `filePx`.
export function drawOverlay(pen, wall, frame, { filePx } = {}) {
  const writes = !filePx;
  const { table, theme, tiles, focus } = wall;
  const { camera, positions } = frame;
  const spotAt = (position, size) => {
    const [x, y] = camera.toScreen(...position);
    return { x, y, size };
  };
  const spotOf = (unit) => spotAt(positions.subarray(2 * unit, 2 * unit + 2), tiles.sizeOf(unit, frame));
  const under = ({ x, y, size }, text) => ({ text, x, y: y + size / 2 + 12, anchor: "center", room: 180 });
  Object.assign(pen, { font: `600 ${FONT_PX}px ${theme.font}`, textBaseline: "middle" });
  if (frame.isGliding) return [];

  const { lines, words } = wall.stage.layout.guides(camera, wall.filters.passing);
  for (const [x1, y1, x2, y2] of lines) stroke(pen, [[x1, y1], [x2, y2]], rgb(theme.ink, 0.18), 1);
  if (table.count <= MOST_NAMED && wall.stage.layout.overlaps) {
    for (const unit of table.units) words.push(under(spotOf(unit), table.titleOf(unit)));
  }
  const landed = wall.arrivals.filter((arrival) => arrival.position);
  const spots = new Map(landed.map((arrival) => [arrival, spotAt(arrival.position, arrivalPx(frame))]));
  const origin = focus.unit < 0 ? spots.get(focus.arrival) : spotOf(focus.unit);
  if (origin && frame.tilePx < MOST_JOINED_PX) join(pen, origin, focus.closest.map(spotOf), camera, theme);
  for (const [arrival, spot] of spots) {
    drawArrival(pen, spot, arrival.image, theme);
    words.push(under(spot, arrival.title));
  }
  [...focus.closest.entries()].reverse().forEach(([at, unit]) => badge(pen, spotOf(unit), at + 1, theme));
  if (writes && wall.hovered >= 0) frameOf(pen, spotOf(wall.hovered), rgb(theme.ink), 1.5);
  if (wall.lasso) {
    stroke(pen, [...wall.lasso, wall.lasso[0]], LASSO, 2);
    pen.fillStyle = `${LASSO}22`;
    pen.fill("evenodd");
  }
  if (table.pictures.window_mm && frame.tilePx >= LEAST_TILE_FOR_BAR_PX) {
    const { ends, word } = scaleBar(frame, table.pictures.window_mm);
    stroke(pen, ends, rgb(theme.ground), 7);
    stroke(pen, ends, rgb(theme.ink), 3);
    words.push(word);
  }
  const isSeen = ({ x, y }) => x > -200 && x < camera.width && y > 0 && y < camera.height;
  if (filePx) pen.font = `600 ${filePx}px ${theme.font}`;
  const shown = words.filter(isSeen).map((word) => fitted(pen, word));
  if (writes) for (const word of shown) write(pen, word, theme);
  return shown;
}
