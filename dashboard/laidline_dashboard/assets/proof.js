// Two aligned captures, shown in turn, under a wipe, or as the map of where they agree.
const BLINK_MS = 600;
const CLOSER = 3;

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function build(root, data) {
  root.replaceChildren();
  const tools = add(root, "div", { className: "tools" });
  const stage = add(root, "div", { className: "stage" });
  const frame = add(stage, "div", { className: "frame" });
  const sheet = add(frame, "div", { className: "sheet" });
  const [first, second, map] = data.pictures.map((src) => add(sheet, "img", { src, alt: "" }));
  stage.style.height = `${data.height}px`;
  first.onload = () => {
    const ratio = first.naturalWidth / first.naturalHeight;
    Object.assign(frame.style, { aspectRatio: ratio, width: `min(100%, ${data.height * ratio}px)` });
  };
  const edge = add(sheet, "div", { className: "edge" });
  const [firstName, secondName] = data.names.map((textContent, side) =>
    add(frame, "span", { className: side ? "name second" : "name", textContent }),
  );
  const bar = data.bar && add(frame, "span", { className: "bar", textContent: data.bar[0] });
  const hint = add(root, "p");

  // The first capture shows left of this share of the width, and the second right of it.
  const divide = (share) => {
    second.style.clipPath = `inset(0 0 0 ${100 * share}%)`;
    edge.style.left = `${100 * share}%`;
    firstName.hidden = share === 0;
    secondName.hidden = share === 1;
  };
  const magnify = (times) => {
    sheet.style.scale = times;
    if (bar) bar.style.width = `${100 * data.bar[1] * times}%`;
  };
  const hints = {
    Wipe: "Move the pointer over the picture: fibres run on across the line.",
    Blink: "The two are shown in turn: whatever has changed flickers.",
    Map: data.map_caption,
  };
  let mode;
  const choose = (name) => {
    mode = name;
    for (const button of tools.children) button.ariaPressed = button.textContent === name;
    hint.textContent = `${hints[name]} Click to look closer.`;
    map.hidden = name !== "Map";
    edge.hidden = name !== "Wipe";
    divide(name === "Wipe" ? 0.5 : 1);
    clearInterval(root.blinking);
    if (name === "Blink") root.blinking = setInterval(() => divide(+firstName.hidden), BLINK_MS);
  };
  for (const name of Object.keys(hints)) {
    add(tools, "button", { textContent: name, onclick: () => choose(name) });
  }
  frame.onpointermove = (event) => {
    const { left, width } = sheet.getBoundingClientRect();
    if (mode === "Wipe") divide((event.clientX - left) / width);
  };
  frame.onclick = (event) => {
    const isClose = frame.classList.toggle("close");
    if (isClose) sheet.style.transformOrigin = `${event.offsetX}px ${event.offsetY}px`;
    magnify(isClose ? CLOSER : 1);
  };
  magnify(1);
  choose("Wipe");
}

export default function ({ data, parentElement }) {
  const root = parentElement.querySelector("section");
  const shown = JSON.stringify(data);
  if (root.shown !== shown) {
    root.shown = shown;
    build(root, data);
  }
  return () => root.isConnected || clearInterval(root.blinking);
}
