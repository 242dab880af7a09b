// The panel beside the wall. It shows the open paper or arrival, or else the selection.
import { add, button, iconButton, picture } from "./dom.js";
import { grouped } from "./text.js";

const LISTED = 24;
const GLYPH_KEY = "Each petal is one measurement: the longer, the higher among the collection's papers.";
const NO_PLACE = "It has a place on the Map and the Grid. Here only its closest papers are lit.";

function heading(node, title, onClose) {
  const head = add(node, "header");
  add(head, "h2", "", title);
  iconButton(head, "close", "Close", onClose);
}

// A plain click stays in this tab's session, and so keeps its selection and uploads.
function link(parent, words, href, wall) {
  const node = Object.assign(add(parent, "a", "action", words), { href });
  node.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    wall.tell("followed", href);
  };
}

function card(parent, unit, source, wall) {
  const { table } = wall;
  const node = button(parent, "", () => wall.open(unit), "card");
  node.title = `${table.titleOf(unit)}\n${table.headlineOf(unit)}`;
  if (source) picture(node, source, "");
  add(node, "span", "title", table.titleOf(unit));
  return node;
}

function closestPapers(node, paper, wall) {
  const section = Object.assign(add(node, "section", "closest"), { ariaLabel: "Closest papers" });
  const head = add(section, "header");
  add(head, "h3", "", wall.filters.masks.length ? "Closest of those that pass" : "Closest papers");
  if (wall.focus.closest.length) button(head, "Zoom to them", () => wall.lookAtClosest(), "link");
  const cards = add(section, "div", "cards");
  if (!paper) return add(cards, "p", "faint", "Finding them…");
  if (paper.fault || !paper.closest.length) return add(cards, "p", "", paper.fault ?? "There is no other.");
  const found = paper.closest.map((close) => [close, wall.table.unitNamed(close.name)]);
  found.filter(([, unit]) => unit >= 0).forEach(([close, unit], at) => {
    const shown = card(cards, unit, close.picture, wall);
    add(shown, "span", "rank", `${at + 1}`);
    add(shown, "span", "faint distance", close.distance);
  });
  add(section, "p", "faint", "A lower number is more alike.");
}

function pageLink(actions, paper, wall) {
  if (paper?.href) link(actions, paper.is_print ? "The print's file" : "Its page", paper.href, wall);
}

function showPaper(node, wall) {
  const { table } = wall;
  const { unit, paper } = wall.focus;
  heading(node, table.titleOf(unit), () => wall.open(-1));
  add(node, "p", "headline", table.headlineOf(unit));
  const top = add(node, "div", "portrait");
  const source = table.pictureOf(unit, "window") || paper?.picture;
  if (source) picture(top, source, table.titleOf(unit)).title = table.keyOf(unit) ? "" : GLYPH_KEY;
  else add(top, "div", "awaited");
  const actions = add(top, "div", "actions");
  pageLink(actions, paper, wall);
  button(actions, "Look closely", () => wall.stage.lookAt(unit), "action");
  if (table.keyOf(unit)) button(actions, "Real pixels", () => wall.stage.lookAt(unit, wall.realPx), "action");
  const isSelected = wall.selected[unit];
  const others = table.units.filter((each) => wall.selected[each] && each !== unit);
  const toggle = () => wall.select(isSelected ? others : [unit], { adds: !isSelected, shows: false });
  button(actions, isSelected ? "Unselect" : "Select", toggle, "action");
  closestPapers(node, paper, wall);
  const fields = add(node, "dl");
  for (const field of table.shown.filter((each) => each.captionOf(unit))) {
    add(fields, "dt", "", field.title);
    add(fields, "dd", "", field.captionOf(unit));
  }
}

function showArrival(node, wall) {
  const { arrival } = wall.focus;
  heading(node, arrival.title, () => wall.open(-1));
  const top = add(node, "div", "portrait");
  if (arrival.picture) picture(top, arrival.picture, arrival.title);
  const actions = add(top, "div", "actions");
  pageLink(actions, arrival, wall);
  add(actions, "p", "faint", arrival.position ? "It is placed beside its closest papers. Search says whether any is a match." : NO_PLACE);
  closestPapers(node, arrival, wall);
  const others = wall.arrivals.filter((other) => other !== arrival);
  if (others.length) add(node, "h3", "", "Also placed");
  for (const other of others) button(node, other.title, () => wall.openArrival(other), "link listed");
}

function showSelection(node, wall) {
  const { table } = wall;
  const units = table.units.filter((unit) => wall.selected[unit]);
  heading(node, `${grouped(units.length)} selected`, () => wall.open(-1));
  const actions = add(node, "div", "actions row");
  if (units.some((unit) => table.keyOf(unit))) {
    const parameters = new URLSearchParams({ c: table.collectionOf(units[0]).name, only: "selected" });
    link(actions, "List in Browse", `browse?${parameters}`, wall);
  }
  button(actions, "Select none", () => wall.select([]), "action");
  const cards = add(node, "div", "cards selected");
  const more = button(node, "More", listMore, "link");
  function listMore() {
    const listed = cards.childElementCount;
    for (const unit of units.slice(listed, listed + LISTED)) {
      const shown = card(cards, unit, table.pictureOf(unit), wall);
      if (!table.keyOf(unit)) add(shown, "span", "faint", table.headlineOf(unit));
      shown.classList.toggle("worded", !table.keyOf(unit));
    }
    more.hidden = cards.childElementCount === units.length;
  }
  listMore();
}

export function showSidePanel(node, wall) {
  const { unit, arrival, paper } = wall.focus;
  const hasSelection = wall.showsSelection && wall.selected.includes(1);
  const show = unit >= 0 ? showPaper : arrival ? showArrival : hasSelection ? showSelection : null;
  // It is left alone unless it would change, so that it keeps its pictures and its scrolling.
  const shown = [show, wall.table, unit, JSON.stringify(paper), wall.selected, wall.filters.masks.length > 0];
  if (node.shown?.every((part, at) => part === shown[at])) return;
  const scrollTop = node.shown?.[2] === unit ? node.scrollTop : 0;
  Object.assign(node, { shown, hidden: !show });
  node.replaceChildren();
  show?.(node, wall);
  node.scrollTop = scrollTop;
}
