// A grid of thumbnails. Users' text is only ever set as textContent.
function add(parent, tag, className, text) {
  const node = parent.appendChild(document.createElement(tag));
  node.className = className;
  if (text) node.textContent = text;
  return node;
}

function drawPicture(frame, card) {
  if (!card.image) return add(frame, "div", "picture", "No image");
  Object.assign(add(frame, "img", "picture"), { src: card.image, alt: card.title, draggable: false });
  for (const [left, top, side] of card.left_out) {
    const box = [left, top, side, side].map((share) => `${100 * share}%`);
    Object.assign(add(frame, "div", "left-out").style, { left: box[0], top: box[1], width: box[2], height: box[3] });
  }
  if (card.width_mm) {
    const mm = 10 ** Math.floor(Math.log10(card.width_mm / 2));
    add(frame, "div", "bar", `${mm} mm`).style.width = `${(100 * mm) / card.width_mm}%`;
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("section");
  root.className = "cards";
  root.style.gridTemplateColumns = `repeat(${data.columns}, minmax(0, 1fr))`;
  const picture = JSON.stringify(data.cards);
  if (root.picture !== picture) {
    root.picture = picture;
    root.replaceChildren();
    for (const card of data.cards) {
      const cell = add(root, "div", card.marked ? "card marked" : "card");
      const link = add(cell, "a", "");
      link.title = [card.title, ...card.lines].join("\n");
      if (card.href) link.href = card.href;
      drawPicture(add(link, "div", "frame"), card);
      if (card.badge) add(cell, "div", "badge", card.badge);
      const head = add(link, "div", "head");
      add(head, "span", "title", card.title);
      add(head, "span", "figure", card.figure);
      for (const line of card.lines) add(link, "div", "line", line);
      if (data.selected && card.keys.length) {
        Object.assign(add(cell, "input", ""), { type: "checkbox", ariaLabel: `Select ${card.title}`, keys: card.keys });
      }
    }
  }
  const boxes = [...root.querySelectorAll("input")];
  const selected = JSON.stringify(data.selected);
  if (root.selected !== picture + selected) {
    root.selected = picture + selected;
    for (const box of boxes) box.checked = data.selected.includes(box.keys[0]);
  }
  // The whole state, not one tick, so that quick clicks cannot overtake each other.
  root.onchange = () => setTriggerValue("ticked", boxes.filter((box) => box.checked).flatMap((box) => box.keys));
  root.onclick = (event) => {
    const link = event.target.closest("a[href]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    setTriggerValue("opened", link.getAttribute("href"));
  };
}
