// Make elements. Users' text is only ever set as textContent.
const SVG = "http://www.w3.org/2000/svg";
const ICONS = {
  close: "M6 6l12 12M18 6L6 18",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 19.5h14",
  filter: "M4 6h16M7 12h10M10 18h4",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M9.5 9.5h5v5h-5z",
  full: "M14 4h6v6M20 4l-6.5 6.5M10 20H4v-6M4 20l6.5-6.5",
  lasso: "M7 14.5C1 11 5 4.5 12.5 4.5S24 13 14 15c-3 .6-7 .5-7-.5s3-1.5 3 1.5-2 4-4 4",
  minus: "M5 12h14",
  plus: "M5 12h14M12 5v14",
};

export function add(parent, tag, className = "", text = "") {
  const node = parent.appendChild(document.createElement(tag));
  if (className) node.className = className;
  if (text) node.textContent = text;
  return node;
}

export function button(parent, text, onclick, className = "") {
  return Object.assign(add(parent, "button", className, text), { type: "button", onclick });
}

export function iconButton(parent, icon, label, onclick) {
  const node = Object.assign(button(parent, "", onclick, "icon"), { title: label, ariaLabel: label });
  const drawing = node.appendChild(document.createElementNS(SVG, "svg"));
  drawing.setAttribute("viewBox", "0 0 24 24");
  drawing.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", ICONS[icon]);
  return node;
}

// `options` are pairs of a value and its words.
export function choice(parent, label, options, chosen, onchange) {
  const node = add(parent, "select");
  node.ariaLabel = label;
  node.append(...options.map(([value, words]) => new Option(words, value)));
  node.value = chosen;
  node.onchange = () => onchange(node.value);
  return node;
}

export function picture(parent, src, alt) {
  return Object.assign(add(parent, "img"), { src, alt, draggable: false, loading: "lazy" });
}
