// A filter on a date or a number: a histogram under the other filters, two handles and two boxes.
import { add } from "./dom.js";
import { clamp, sortedKnown, tidy } from "./numbers.js";

const BARS = 32;
const ENDS = ["From", "To"];
const DATE_HELP = "Keeps every date that could fall in this range. Undated papers drop out.";

// A round start, end and step that cover all the values.
function extentOf(field) {
  const ends = (field.spans ?? []).flatMap((span) => span?.slice(0, 2) ?? []);
  const known = sortedKnown(Float64Array.from(ends, (end) => end ?? NaN));
  const [low = 0, high = 1] = [known[0], known.at(-1)];
  const step = known.every(Number.isInteger) ? 1 : tidy(10 ** (Math.floor(Math.log10(high - low || 1)) - 2));
  const min = tidy(Math.floor(low / step) * step);
  return { min, max: Math.max(tidy(Math.ceil(high / step) * step), min + step), step };
}

export class RangeFilter {
  constructor(node, field, wall) {
    Object.assign(this, { field, wall, parameter: `f.range.${field.name}`, extent: extentOf(field) });
    if (field.is_date) node.title = DATE_HELP;
    const histogram = add(node, "div", "histogram");
    this.bars = Array.from({ length: BARS }, () => add(histogram, "i"));
    const inputs = (className, settings, event) => {
      const row = add(node, "div", className);
      return ENDS.map((word, end) => {
        const input = Object.assign(add(row, "input"), settings, { ariaLabel: `${word} ${field.title}` });
        input.addEventListener(event, () => this.change(end, input.valueAsNumber));
        return input;
      });
    };
    this.handles = inputs("handles", { type: "range", ...this.extent }, "input");
    this.boxes = inputs("boxes", { type: "number", step: "any" }, "change");
  }

  get range() {
    return this.wall.filters.ranges.get(this.field) ?? [this.extent.min, this.extent.max];
  }

  // An emptied box opens that end, and one end pushes the other before it.
  change(end, typed) {
    const { min, max } = this.extent;
    const value = Number.isFinite(typed) ? typed : [min, max][end];
    const [low, high] = this.range;
    const range = end ? [Math.min(low, value), value] : [value, Math.max(high, value)];
    const isWhole = range[0] === min && range[1] === max;
    this.wall.address.set({ [this.parameter]: isWhole ? null : range.map(String) });
  }

  show() {
    const { field, range } = this;
    const { min, max } = this.extent;
    const barOf = (value) => clamp(Math.floor((BARS * (value - min)) / (max - min)), 0, BARS - 1);
    const passing = this.wall.filters.unitsPassing(this.parameter);
    const counts = new Uint32Array(BARS);
    for (let unit = 0; field.spans && unit < this.wall.table.own_units; unit++) {
      if (passing[unit] && !Number.isNaN(field.numbers[unit])) counts[barOf(field.numbers[unit])]++;
    }
    const most = Math.max(...counts, 1);
    this.bars.forEach((bar, at) => {
      bar.style.height = counts[at] ? `max(${(100 * counts[at]) / most}%, 2px)` : 0;
      bar.className = at >= barOf(range[0]) && at <= barOf(range[1]) ? "inside" : "";
    });
    for (const inputs of [this.handles, this.boxes]) {
      inputs.forEach((input, end) => (input.value = range[end]));
    }
  }
}
