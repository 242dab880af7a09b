// The key to the colours, under the wall. Pointing at a value lights its papers, and a click filters.
import { SCALE } from "./colours.js";
import { add, button } from "./dom.js";
import { grouped, short } from "./text.js";

export function scaleEnds({ low, high, hasLower, hasHigher }) {
  return [`${hasLower ? "≤ " : ""}${short(low)}`, `${hasHigher ? "≥ " : ""}${short(high)}`];
}

export function showLegend(node, wall) {
  const { colouring, filters } = wall;
  const { field, scale, entries } = colouring;
  const { scrollLeft } = node;
  node.replaceChildren();
  if (scale) {
    const [low, high] = scaleEnds(scale);
    const bar = add(node, "div", "scale", low);
    add(bar, "i").style.background = `linear-gradient(to right, ${SCALE})`;
    add(bar, "span", "", high);
  }
  for (const { label, colour, code, count, total } of entries) {
    const filtersIt = total && field.filters && !field.holds_tags;
    const entry = button(node, "", () => filtersIt && wall.address.set(filters.toggled(field, label)));
    entry.classList.toggle("empty", !count);
    entry.classList.toggle("inert", !filtersIt);
    entry.title = label;
    if (filtersIt) entry.ariaPressed = filters.holds(field, label);
    entry.onpointerenter = (event) => event.pointerType === "touch" || wall.light(code);
    add(entry, "i").style.background = colour;
    add(entry, "span", "name", label);
    add(entry, "span", "faint", grouped(count));
  }
  node.onpointerleave = () => wall.light(null);
  node.scrollLeft = scrollLeft;
}
