// A grid of thumbnails. Users' text is only ever set as textContent.
function add(parent, tag, className, text) {
  const node = parent.appendChild(document.createElement(tag));
  node.className = className;
  if (text) node.textContent = text;
  return node;
}

function percent(share) {
  return `${100 * share}%`;
}

function drawScaleBar(frame, widthMm) {
  const mm = 10 ** Math.floor(Math.log10(widthMm / 2));
  const bar = add(frame, "div", "bar");
  bar.style.width = percent(mm / widthMm);
  add(bar, "span", "length", `${mm} mm`);
}

function drawPicture(frame, card) {
  if (card.image) {
    const picture = add(frame, "img", "picture");
    Object.assign(picture, { loading: "lazy", src: card.image, alt: card.title, draggable: false });
  }
  if (card.glyph) {
    const glyph = add(frame, "img", card.image ? "glyph inset" : "glyph picture");
    const alt = `Measurements of ${card.title}`;
    Object.assign(glyph, { src: card.glyph, alt, title: card.glyph_key, draggable: false });
  }
  if (!card.image && !card.glyph) add(frame, "div", "picture", "No image");
  for (const square of card.left_out) {
    const [left, top, side] = square.map(percent);
    Object.assign(add(frame, "div", "left-out").style, { left, top, width: side, height: side });
  }
  if (card.left_out.length) add(frame, "span", "badge of-left-out", "left out");
  if (card.image && card.width_mm) drawScaleBar(frame, card.width_mm);
}

// An id is never cut off, since its end is often all that tells it apart. It wraps between its parts.
function drawTitle(title, text) {
  for (const part of text.split(/(?<=[_./])/)) title.append(part, document.createElement("wbr"));
}

function drawCard(root, card, selectable) {
  const cell = add(root, "div", "card");
  if (card.look) cell.classList.add(card.look);
  const link = add(cell, "a", "");
  link.title = [card.title, ...card.lines].join("\n");
  if (card.href) link.href = card.href;
  const frame = add(link, "div", "frame");
  drawPicture(frame, card);
  const tags = add(frame, "div", "tags");
  if (card.badge) add(tags, "span", "badge", card.badge);
  if (card.mark) add(tags, "span", "badge mark", card.mark);
  if (selectable) add(tags, "span", "badge selected");
  const head = add(link, "div", "head");
  drawTitle(add(head, "span", "title"), card.title);
  add(head, "span", "figure", card.figure);
  for (const line of card.lines) add(link, "div", "line", line);
  if (selectable && card.keys.length) {
    const box = add(cell, "input", "");
    Object.assign(box, { type: "checkbox", ariaLabel: `Select ${card.title}`, keys: card.keys });
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("section");
  root.className = data.card_px ? "cards fixed" : "cards";
  root.style.setProperty("--columns", data.columns);
  root.style.setProperty("--card", `${data.card_px}px`);
  // The cards are drawn again only when they change, so that ticking one does not flicker.
  const picture = JSON.stringify(data.cards);
  if (root.picture !== picture) {
    root.picture = picture;
    root.replaceChildren();
    for (const card of data.cards) drawCard(root, card, Boolean(data.selected));
  }
  const boxes = [...root.querySelectorAll("input")];
  const selected = JSON.stringify(data.selected);
  if (root.selected !== picture + selected) {
    root.selected = picture + selected;
    for (const box of boxes) box.checked = data.selected.includes(box.keys[0]);
  }
  // The whole state, not one tick, so that quick clicks cannot overtake each other.
  root.onchange = () => {
    const ticked = boxes.filter((box) => box.checked);
    setTriggerValue("ticked", ticked.flatMap((box) => box.keys));
  };
  root.onclick = (event) => {
    const link = event.target.closest("a[href]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    setTriggerValue("opened", link.getAttribute("href"));
  };
}
