// What the address asks the wall to show, with a default for whatever it leaves out or gets wrong.
import { isPossible } from "./layouts.js";
import { NOTHING } from "./toolbar.js";

export function viewOf(table, parameters) {
  const field = (parameter, among) => among.find(({ name }) => name === parameters.get(parameter));
  const layout = parameters.get("layout");
  const opening = table.fields.get(table.colour);
  const measured = [...new Set([...table.named(table.measured), ...table.numeric])].filter(({ spans }) => spans);
  const x = field("by.x", table.numeric) ?? measured[0];
  return {
    layout: isPossible(layout, table) ? layout : "map",
    colour: parameters.get("colour") === NOTHING ? undefined : (field("colour", table.shown) ?? opening),
    by: field("by", table.shown) ?? opening ?? table.shown[0],
    x,
    y: field("by.y", table.numeric) ?? measured.find((each) => each !== x),
  };
}

// Text that changes when the wall's outline does, so that the camera no longer applies.
export function shapeOf({ layout, by, x, y }) {
  const fields = { heaps: [by], plot: [x, y] }[layout] ?? [];
  return JSON.stringify([layout, ...fields.map(({ name }) => name)]);
}
