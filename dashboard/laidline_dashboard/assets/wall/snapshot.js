// The view as `figures/wall.py` takes it: a sharp picture on white, and its words as text.
import { SCALE } from "./colours.js";
import { scaleEnds } from "./legend.js";
import { drawOverlay } from "./overlay.js";
import { short } from "./text.js";

const WIDTH_PX = 2400;
const LONGEST_WAIT_MS = 8000;
const CAPTION_LETTERS = 170;
// The size of the file's words as a share of its width, with an allowance for their wider font.
const WORDS_SHARE = 0.012;

async function sharpened(wall) {
  const { stage } = wall;
  const { width, height } = stage.goal;
  const ratio = Math.max(WIDTH_PX / Math.max(width, height), stage.pixelRatio);
  const giveUpAt = performance.now() + LONGEST_WAIT_MS;
  const isSharp = () => stage.frame.pixelRatio > 0.99 * ratio && !stage.frame.isMoving && !wall.pictures.isBusy;
  stage.sharpen(ratio);
  do {
    await new Promise((drawn) => setTimeout(drawn, 100));
    stage.deck.redraw("snapshot");
  } while (!isSharp() && performance.now() < giveUpAt);
}

function keyOf({ scale, entries }) {
  const steps = SCALE.map((colour, at) => {
    const value = scale && scale.low + ((scale.high - scale.low) * at) / (SCALE.length - 1);
    return scale && { colour, label: { 0: scaleEnds(scale)[0], [SCALE.length - 1]: scaleEnds(scale)[1] }[at] ?? short(value) };
  });
  return [...steps, ...entries.filter((entry) => entry.count)].filter(Boolean);
}

function captionOf({ table, view, filters, note }) {
  const names = table.collections.map(({ name, simulated }) => (simulated ? `${name} (simulated)` : name));
  const sentences = [
    `${names.join(" and ")}.`,
    view.colour && `Coloured by ${view.colour.title}.`,
    filters.masks.length && `Lit: ${filters}.`,
    note,
    table.keys.some(Boolean) && "Each picture's contrast is stretched.",
  ];
  const text = sentences.filter(Boolean).join(" ").slice(0, 1500);
  return text.replace(new RegExp(`(.{1,${CAPTION_LETTERS}})(?: |$)`, "g"), "$1\n");
}

export async function snapshot(wall) {
  const { stage, theme } = wall;
  wall.theme = { ...theme, ground: [255, 255, 255], ink: [20, 20, 20] };
  try {
    await sharpened(wall);
    const { frame } = stage;
    const { left, top, right, bottom } = frame.camera.room;
    const [width, height] = [right - left, bottom - top];
    const canvas = document.createElement("canvas");
    Object.assign(canvas, { width: width * frame.pixelRatio, height: height * frame.pixelRatio });
    const pen = canvas.getContext("2d");
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.scale(frame.pixelRatio, frame.pixelRatio);
    pen.translate(-left, -top);
    pen.drawImage(stage.canvas, 0, 0, frame.camera.width, frame.camera.height);
    const words = drawOverlay(pen, wall, frame, { filePx: width * WORDS_SHARE }).map(({ text, aside, x, y, anchor }) => ({
      text: aside ? `${text} (${aside})` : text,
      x: (x - left) / width,
      y: (y - top) / height,
      anchor,
    }));
    return {
      picture: canvas.toDataURL(),
      aspect: width / height,
      words: words.filter(({ x, y }) => x >= 0 && x <= 1 && y >= 0 && y <= 1),
      key: keyOf(wall.colouring),
      caption: captionOf(wall),
    };
  } finally {
    wall.theme = theme;
    stage.sharpen();
  }
}
