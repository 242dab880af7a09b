// The filters, with counts. They are Browse's, under the same parameters of the address.
import { add, button, choice, iconButton } from "./dom.js";
import { RangeFilter } from "./range_filter.js";
import { grouped, natural, unaccented } from "./text.js";

const LISTED = 8;
const MORE_AT_A_TIME = 50;
const MOST_NUMBERS_LISTED = 12;

class ValueFilter {
  constructor(node, field, wall) {
    Object.assign(this, { field, wall, listed: LISTED });
    this.find = Object.assign(add(node, "input"), {
      type: "search",
      placeholder: `Find among ${grouped(field.values.names.length)}`,
      ariaLabel: `Find a value of ${field.title}`,
      hidden: field.values.names.length <= 2 * LISTED,
      oninput: () => this.show(),
    });
    this.list = add(node, "div", "values");
    this.more = button(node, "More", () => this.showMore(), "link");
    const totals = new Uint32Array(field.values.names.length);
    for (const code of field.codes) for (const value of field.values.ofCode[code]) totals[value]++;
    // The order never changes, so that nothing moves from under the pointer.
    const { names } = field.values;
    const byName = names.length > 2000 ? () => 0 : (a, b) => natural(names[a], names[b]);
    this.order = [...names.keys()].sort((a, b) => totals[b] - totals[a] || byName(a, b));
  }

  showMore() {
    this.listed += MORE_AT_A_TIME;
    this.show();
  }

  show() {
    const { field, list } = this;
    const { filters, address } = this.wall;
    const { names } = field.values;
    const counts = filters.counts(field);
    const sought = unaccented(this.find.value);
    const offered = this.order.filter(
      (value) => counts[value] && (!sought || unaccented(names[value]).includes(sought)),
    );
    const shown = new Map(offered.slice(0, this.listed).map((value) => [names[value], counts[value]]));
    const most = Math.max(...shown.values(), 1);
    for (const name of filters.values.get(field) ?? []) {
      const value = field.values.numberOf(name);
      shown.set(names[value] ?? name, counts[value] ?? 0);
    }
    const focused = list.getRootNode().activeElement;
    const focusedName = list.contains(focused) ? focused.value : null;
    list.replaceChildren();
    for (const [name, count] of shown) {
      const row = Object.assign(add(list, "label"), { title: name });
      row.style.setProperty("--share", `${(100 * count) / most}%`);
      const box = Object.assign(add(row, "input"), { type: "checkbox", value: name });
      box.checked = filters.holds(field, name);
      box.onchange = () => address.set(filters.toggled(field, name));
      add(row, "span", "name", name);
      add(row, "span", "faint", grouped(count));
      if (name === focusedName) box.focus();
    }
    this.more.hidden = offered.length <= this.listed;
  }
}

export class FilterPanel {
  constructor(node, wall) {
    this.wall = wall;
    const head = add(node, "header");
    add(head, "h2", "", "Filters");
    this.clear = button(head, "Clear filters", () => wall.address.set(wall.filters.cleared), "link");
    iconButton(head, "close", "Close the filters", () => wall.showFilters());
    this.text = Object.assign(add(node, "input"), {
      type: "search",
      placeholder: "An id, a maker, any word",
      ariaLabel: "Find text",
      // A whole word is one step of the history.
      oninput: () => wall.address.set({ q: this.text.value }, { addsStep: !wall.filters.text }),
    });
    this.only = add(node, "p", "faint only", "Only a selection or a group is lit. Options has the others.");
    this.fields = add(node, "div");
    this.adding = add(node, "div", "adding");
  }

  // Those in use always show, so that no filter acts unseen.
  get shownFields() {
    const { table, filters, address } = this.wall;
    const filtering = (names) => table.named(names).filter((field) => field.filters);
    const asked = filtering(address.parameters.getAll("f"));
    const inUse = [...filters.values.keys(), ...filters.ranges.keys()];
    return [...new Set([...(asked.length ? asked : filtering(table.headline)), ...inUse])];
  }

  kindsOf(field) {
    const { filters } = this.wall;
    const isRanged = field.spans && (field.is_date || field.labels.length > MOST_NUMBERS_LISTED);
    const hasRange = isRanged || filters.ranges.has(field);
    const hasValues = !isRanged || filters.values.has(field);
    return [...(hasRange ? [RangeFilter] : []), ...(hasValues ? [ValueFilter] : [])];
  }

  build(fields) {
    const { table, address } = this.wall;
    const names = fields.map((field) => field.name);
    this.fields.replaceChildren();
    this.parts = fields.flatMap((field) => {
      const section = Object.assign(add(this.fields, "section"), { ariaLabel: field.title });
      const head = add(section, "header");
      add(head, "h3", "", field.title);
      const others = names.filter((name) => name !== field.name);
      const removal = { f: others, [`f.is.${field.name}`]: null, [`f.range.${field.name}`]: null };
      if (others.length) iconButton(head, "close", `Remove ${field.title}`, () => address.set(removal));
      return this.kindsOf(field).map((Kind) => new Kind(section, field, this.wall));
    });
    const unused = table.filtering.filter((field) => !fields.includes(field));
    const options = [["", "Filter by another field…"], ...unused.map((field) => [field.name, field.title])];
    this.adding.replaceChildren();
    if (unused.length) choice(this.adding, "Filter by", options, "", (name) => address.set({ f: [...names, name] }));
  }

  show() {
    const { table, filters } = this.wall;
    const fields = this.shownFields;
    const shape = JSON.stringify(fields.map((field) => [field.name, this.kindsOf(field).length]));
    if (this.built?.table !== table || this.built.shape !== shape) this.build(fields);
    this.built = { table, shape };
    if (this.text.value !== filters.text) this.text.value = filters.text;
    this.clear.hidden = !filters.inUse.length;
    this.only.hidden = !filters.inUse.includes("only");
    for (const part of this.parts) part.show();
  }
}
