// The table that `workflows/explore/wall/table.py` sends.
//
// A unit is one tile of the wall. It has one row for each of its images, or one if it has none.
import { folded, unaccented } from "./text.js";

// Gives each distinct value a number. `ofCode` lists the values of each label; a blank has none.
function numbered(labels, partsOf) {
  const numbers = new Map();
  const names = [];
  const enter = (name) => {
    const key = folded(name);
    if (!numbers.has(key)) numbers.set(key, names.push(name) - 1);
    return numbers.get(key);
  };
  const ofCode = labels.map((label) => partsOf(label).filter(Boolean).map(enter));
  return { names, ofCode, numberOf: (name) => numbers.get(folded(name)) };
}

class Field {
  constructor(data, table) {
    Object.assign(this, data);
    this.table = table;
    this.title = data.label;
    if (data.unit && !data.label.includes(`(${data.unit})`)) this.title += ` (${data.unit})`;
  }

  // What it is filtered and counted by: its tags, or its whole cells.
  get values() {
    const tags = (label) => label.split(";").map((tag) => tag.trim());
    return (this._values ??= numbered(this.labels, this.holds_tags ? tags : (label) => [label]));
  }

  // Its whole cells, which colours and heaps go by. `ofUnit` is -1 for a blank.
  get groups() {
    if (!this._groups) {
      const { names, ofCode } = this.holds_tags ? numbered(this.labels, (all) => [all]) : this.values;
      const ofUnit = this.table.units.map((unit) => ofCode[this.codeOf(unit)][0] ?? -1);
      this._groups = { names, ofUnit };
    }
    return this._groups;
  }

  // One number a unit, which for a date is its middle.
  get numbers() {
    const middle = (unit) => this.spans[this.codeOf(unit)]?.[2] ?? NaN;
    return (this._numbers ??= new Float64Array(this.table.units).map(middle));
  }

  get searchable() {
    return (this._searchable ??= this.labels.map(unaccented));
  }

  codeOf(unit) {
    return this.codes[this.table.firsts[unit]];
  }

  captionOf(unit) {
    return (this.captions ?? this.labels)[this.codeOf(unit)];
  }
}

export class Table {
  constructor(data) {
    Object.assign(this, data);
    this.count = data.firsts.length - 1;
    this.units = new Int32Array(this.count).map((_, unit) => unit);
    this.fields = new Map(data.fields.map((field) => [field.name, new Field(field, this)]));
    this.shown = this.named(data.shown_fields);
    this.numeric = this.shown.filter((field) => field.spans);
    this.date = this.numeric.find((field) => field.is_date);
    this.filtering = [...this.fields.values()].filter((field) => field.filters);
    this.ownRows = data.firsts[data.own_units];
  }

  static async load(address) {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`The table was refused: ${response.status}`);
    return new Table(await response.json());
  }

  named(names) {
    return names.map((name) => this.fields.get(name)).filter(Boolean);
  }

  get searchable() {
    return (this._searchable ??= this.ids.map((id, row) => `${unaccented(id)} ${unaccented(this.files[row])}`));
  }

  collectionOf(unit) {
    return this.collections[unit < this.own_units ? 0 : 1];
  }

  keyOf(unit) {
    return this.keys[this.firsts[unit]];
  }

  keysOf(unit) {
    return this.keys.slice(this.firsts[unit], this.firsts[unit + 1]).filter(Boolean);
  }

  // What the address and the server know it by: its first image, or else its record.
  nameOf(unit) {
    return this.keyOf(unit) ? `s${this.keyOf(unit)}` : `r${this.ids[this.firsts[unit]]}`;
  }

  unitNamed(name) {
    const rest = name.slice(1);
    const isOfSample = name[0] === "s" && Number(rest) > 0;
    const row = isOfSample ? this.keys.indexOf(Number(rest)) : name[0] === "r" ? this.ids.indexOf(rest) : -1;
    return row < 0 ? -1 : this.firsts.findIndex((first) => first > row) - 1;
  }

  // Its id, with its view or file if another image of the record stands apart from it.
  titleOf(unit) {
    const row = this.firsts[unit];
    const isOfRecord = (other) =>
      this.ids[this.firsts[other]] === this.ids[row] &&
      this.collectionOf(other) === this.collectionOf(unit);
    if (!isOfRecord(unit - 1) && !isOfRecord(unit + 1)) return this.ids[row];
    return `${this.ids[row]} · ${this.fields.get("view")?.captionOf(unit) || this.files[row]}`;
  }

  headlineOf(unit) {
    const captions = this.named(this.headline).map((field) => field.captionOf(unit));
    return captions.filter(Boolean).join(" · ");
  }

  pictureOf(unit, kind = "thumbnail") {
    const { key, digest } = this.collectionOf(unit);
    return this.keyOf(unit) ? `pictures/${key}/${this.keyOf(unit)}/${kind}?v=${digest}` : "";
  }
}
