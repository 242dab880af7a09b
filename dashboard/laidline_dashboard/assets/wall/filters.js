// Which units pass the filters in the address. This is the rule of `Listing.passing` and
// `Panel.passing`: fields filter the first collection, and a unit passes with any of its rows.
import { folded, unaccented } from "./text.js";

function rangeIn(parameters, field) {
  const ends = parameters.getAll(`f.range.${field.name}`).map((end) => (end.trim() ? +end : NaN));
  return ends.length === 2 && ends.every(Number.isFinite) && ends[0] <= ends[1] ? ends : null;
}

function byCode(field, passes) {
  return (row) => passes[field.codes[row]];
}

function holding(field, names) {
  const { numberOf, ofCode } = field.values;
  const wanted = new Set(names.map(numberOf));
  return byCode(field, ofCode.map((values) => values.some((value) => wanted.has(value))));
}

function overlapping(field, [low, high]) {
  const overlaps = (span) => span && (span[0] ?? -Infinity) <= high && (span[1] ?? Infinity) >= low;
  return byCode(field, field.spans?.map(overlaps) ?? []);
}

function containing(table, word) {
  const has = (text) => text.includes(word);
  const tests = table.filtering.map((field) => byCode(field, field.searchable.map(has)));
  const names = table.searchable;
  return (row) => has(names[row]) || tests.some((test) => test(row));
}

export class Filters {
  // `only` lists the keys of the samples that a selection narrows the wall to, or is null.
  constructor(table, parameters, only) {
    this.table = table;
    this.text = parameters.get("q") ?? "";
    this.values = new Map();
    this.ranges = new Map();
    const tests = [];
    for (const word of folded(this.text).split(" ").filter(Boolean)) {
      tests.push(["q", containing(table, unaccented(word))]);
    }
    for (const field of table.filtering) {
      const names = parameters.getAll(`f.is.${field.name}`);
      if (names.at(-1)) {
        this.values.set(field, names);
        tests.push([`f.is.${field.name}`, holding(field, names)]);
      }
      const range = rangeIn(parameters, field);
      if (range) {
        this.ranges.set(field, range);
        tests.push([`f.range.${field.name}`, overlapping(field, range)]);
      }
    }
    const rows = new Uint8Array(table.keys.length);
    this.masks = tests.map(([parameter, test]) => [
      parameter,
      rows.map((_, row) => row >= table.ownRows || Boolean(test(row))),
    ]);
    const keys = only && new Set(only);
    if (keys) this.masks.push(["only", rows.map((_, row) => keys.has(table.keys[row]))]);
    this.inUse = [...new Set(this.masks.map(([parameter]) => parameter))];
    this.passing = this.unitsPassing();
    this.count = this.passing.reduce((sum, passes) => sum + passes, 0);
  }

  rowsPassing(except) {
    const passing = new Uint8Array(this.table.keys.length).fill(1);
    for (const [parameter, mask] of this.masks) {
      if (parameter === except) continue;
      for (let row = 0; row < mask.length; row++) passing[row] &= mask[row];
    }
    return passing;
  }

  unitsPassing(except) {
    const { firsts, count } = this.table;
    const rows = this.rowsPassing(except);
    const passing = new Uint8Array(count);
    for (let unit = 0; unit < count; unit++) {
      for (let row = firsts[unit]; row < firsts[unit + 1]; row++) passing[unit] |= rows[row];
    }
    return passing;
  }

  // How many units have each of a field's values, under the other filters.
  counts(field) {
    const { firsts, own_units } = this.table;
    const { names, ofCode } = field.values;
    const rows = this.rowsPassing(`f.is.${field.name}`);
    const counts = new Uint32Array(names.length);
    const lastCounted = new Int32Array(names.length).fill(-1);
    for (let unit = 0; unit < own_units; unit++) {
      for (let row = firsts[unit]; row < firsts[unit + 1]; row++) {
        if (!rows[row]) continue;
        for (const value of ofCode[field.codes[row]]) {
          if (lastCounted[value] !== unit) counts[value]++;
          lastCounted[value] = unit;
        }
      }
    }
    return counts;
  }

  holds(field, name) {
    return this.values.get(field)?.some((each) => folded(each) === folded(name)) ?? false;
  }

  // The change of the address that adds a value to a field's filter, or takes it out.
  toggled(field, name) {
    const chosen = this.values.get(field) ?? [];
    const others = chosen.filter((each) => folded(each) !== folded(name));
    return { [`f.is.${field.name}`]: others.length < chosen.length ? others : [...chosen, name] };
  }

  get cleared() {
    return Object.fromEntries(this.inUse.map((parameter) => [parameter, null]));
  }

  toString() {
    return [
      ...(this.text ? [`text "${this.text}"`] : []),
      ...[...this.values].map(([field, names]) => `${field.label} is ${names.join(" or ")}`),
      ...[...this.ranges].map(([field, [low, high]]) => `${field.label} from ${low} to ${high}`),
      ...(this.masks.at(-1)?.[0] === "only" ? ["a selection"] : []),
    ].join("; ");
  }
}
