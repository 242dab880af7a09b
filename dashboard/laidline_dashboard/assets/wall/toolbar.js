// The bar over the wall, which chooses the view, and the tools in its corner.
import { add, button, choice, iconButton } from "./dom.js";
import { isPossible, LAYOUTS } from "./layouts.js";
import { counted, grouped } from "./text.js";

export const NOTHING = "(none)";
const ABOUT = {
  map: ["Like papers lie together", ""],
  grid: ["The map, with no picture over another", ""],
  timeline: ["By date", "This collection has no dates"],
  heaps: ["By maker, or by any field", "This collection has no fields"],
  plot: ["Two measurements against each other", "This needs two fields of numbers"],
};
const FILES = { png: "PNG, 300 dpi", svg: "SVG", pdf: "PDF", csv: "Numbers" };

function fieldChoice(parent, label, fields, chosen, onchange, first = []) {
  const options = [...first, ...fields.map((field) => [field.name, field.title])];
  choice(add(parent, "label", "choice", label), label, options, chosen?.name ?? NOTHING, onchange);
}

export class Toolbar {
  constructor(node, wall) {
    this.wall = wall;
    const { address } = wall;
    this.filters = iconButton(node, "filter", "Filters", () => wall.showFilters());
    this.filters.classList.add("worded");
    this.filterWords = add(this.filters, "span", "", "Filters");
    const layouts = add(node, "div", "layouts");
    this.layouts = Object.entries(LAYOUTS).map(([name, words]) => {
      const choose = () => address.set({ layout: name === "map" ? null : name }, { keepsCamera: false });
      return [name, button(layouts, words, choose)];
    });
    this.choices = add(node, "div", "choices");
    this.count = add(node, "output", "count");
  }

  show() {
    const { table, view, filters, isFiltering } = this.wall;
    for (const [name, node] of this.layouts) {
      node.disabled = !isPossible(name, table);
      node.title = ABOUT[name][Number(node.disabled)];
      node.ariaPressed = name === view.layout;
    }
    this.filters.ariaPressed = isFiltering;
    this.filterWords.textContent = filters.inUse.length ? `Filters (${filters.inUse.length})` : "Filters";
    const total = counted(table.count, "paper");
    this.count.textContent = filters.masks.length ? `${grouped(filters.count)} of ${total}` : total;
    if (table.collections[0].simulated) add(this.count, "span", "simulated", "Simulated");
    this.showChoices();
  }

  // They are made again only for another table or layout, so that the keyboard keeps its place.
  showChoices() {
    const { table, view, address } = this.wall;
    const chosen = [...({ heaps: [view.by], plot: [view.x, view.y] }[view.layout] ?? []), view.colour];
    if (this.made?.table === table && this.made.layout === view.layout) {
      const selects = this.choices.querySelectorAll("select");
      return selects.forEach((node, at) => (node.value = chosen[at]?.name ?? NOTHING));
    }
    this.made = { table, layout: view.layout };
    this.choices.replaceChildren();
    const moving = (parameter) => (name) => address.set({ [parameter]: name }, { keepsCamera: false });
    if (view.layout === "heaps") fieldChoice(this.choices, "By", table.shown, view.by, moving("by"));
    if (view.layout === "plot") {
      fieldChoice(this.choices, "Across", table.numeric, view.x, moving("by.x"));
      fieldChoice(this.choices, "Up", table.numeric, view.y, moving("by.y"));
    }
    if (!table.shown.length) return;
    const recolour = (colour) => address.set({ colour });
    fieldChoice(this.choices, "Colour", table.shown, view.colour, recolour, [[NOTHING, "Nothing"]]);
  }
}

export class Tools {
  constructor(node, wall) {
    this.node = node;
    const lassoing = "Select by drawing round papers. Shift and drag adds to the selection.";
    this.lasso = iconButton(node, "lasso", "Lasso", () => wall.pointer.setLassoing(!wall.pointer.isLassoing));
    this.lasso.title = lassoing;
    iconButton(node, "plus", "Zoom in", () => wall.stage.zoom(2)).classList.add("for-mouse");
    iconButton(node, "minus", "Zoom out", () => wall.stage.zoom(0.5)).classList.add("for-mouse");
    iconButton(node, "fit", "Show everything", () => wall.stage.fly(null));
    const toggle = () => (document.fullscreenElement ? document.exitFullscreen() : wall.root.requestFullscreen());
    if (document.fullscreenEnabled) iconButton(node, "full", "Full screen", toggle);
    const opener = iconButton(node, "download", "Download", () => (files.hidden = !files.hidden));
    const files = Object.assign(add(node, "div", "files"), { hidden: true });
    for (const [kind, words] of Object.entries(FILES)) button(files, words, () => wall.save(kind));
    wall.root.addEventListener("click", (event) => opener.contains(event.target) || (files.hidden = true));
  }

  showLassoing(isOn) {
    this.lasso.ariaPressed = isOn;
  }
}
