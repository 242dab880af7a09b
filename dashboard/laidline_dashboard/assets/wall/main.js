// The wall. Every change goes through the address, and `update` makes all the parts follow it.
import { Address } from "./address.js";
import { colouring } from "./colours.js";
import { add, button } from "./dom.js";
import { FilterPanel } from "./filter_panel.js";
import { Filters } from "./filters.js";
import { measuresOf, themeOf } from "./floor.js";
import { layOut } from "./layouts.js";
import { showLegend } from "./legend.js";
import { drawOverlay } from "./overlay.js";
import { Pictures } from "./pictures.js";
import { Pointer } from "./pointer.js";
import { showSidePanel } from "./side_panel.js";
import { snapshot } from "./snapshot.js";
import { Stage } from "./stage.js";
import { Table } from "./table.js";
import { Tiles } from "./tiles.js";
import { Toolbar, Tools } from "./toolbar.js";
import { shapeOf, viewOf } from "./view.js";

// While a large atlas arrives, drawing after each of its pages would hold up the rest.
const ATLAS_DRAWN_EVERY_MS = 700;
const EMPTY = "Nothing passes these filters. ";

export class Wall {
  constructor(root, renderer, onFault) {
    Object.assign(this, { root, onFault, hovered: -1, arrivals: [], isFiltering: false });
    this.leaving = new AbortController();
    this.address = new Address(root, this.leaving.signal, (change) => this.update(change));
    const bar = add(root, "div", "toolbar");
    this.floor = add(root, "div", "floor");
    const canvases = add(this.floor, "div", "canvases");
    this.empty = Object.assign(add(this.floor, "p", "empty", EMPTY), { hidden: true });
    button(this.empty, "Clear filters", () => this.address.set(this.filters.cleared), "link");
    this.tools = new Tools(add(this.floor, "div", "tools"), this);
    this.left = Object.assign(add(this.floor, "aside", "panel filters"), { hidden: true });
    this.right = Object.assign(add(this.floor, "aside", "panel side"), { hidden: true });
    const footer = add(root, "footer");
    this.legend = add(footer, "div", "legend");
    this.noteLine = add(footer, "p", "note");
    this.toolbar = new Toolbar(bar, this);
    this.filterPanel = new FilterPanel(this.left, this);
    this.stage = new Stage(canvases, renderer, this);
    this.stage.device.catch(onFault);
    this.overlay = add(canvases, "canvas", "overlay");
    this.pointer = new Pointer(canvases, this);
    this.sizes = new ResizeObserver(() => this.update({}));
    this.sizes.observe(this.floor);
    root.addEventListener("keydown", (event) => event.key === "Escape" && this.open(-1));
    root.wall = this;
  }

  leave() {
    this.leaving.abort();
    this.sizes.disconnect();
    this.pictures?.destroy();
    this.stage.destroy();
  }

  // Take what the page has sent. Its table is fetched only when that is another one.
  async receive(data, trigger) {
    this.trigger = trigger;
    if (this.awaited?.address !== data.table) {
      this.awaited = { address: data.table, table: Table.load(data.table).catch(this.onFault) };
    }
    const { awaited } = this;
    const table = await awaited.table;
    if (awaited !== this.awaited || !table || this.leaving.signal.aborted) return;
    const isNew = table !== this.table;
    if (isNew) this.take(table);
    if (isNew || `${data.selected}` !== `${this.data.selected}`) this.takeSelection(data.selected);
    const hasLanded = this.takeArrivals(data.arrivals);
    const isRefined = this.data?.is_sketch && !data.is_sketch;
    this.data = data;
    this.update({});
    if (isRefined && this.stage.layout?.placeOf) this.stage.fly(null);
    if (hasLanded && this.focus.arrival) this.lookAtClosest();
    // Streamlit drops the camera from the address whenever it writes there.
    this.isMoved();
  }

  take(table) {
    const earlier = this.table;
    this.isSamePapers = `${earlier?.keys}${earlier?.ids}` === `${table.keys}${table.ids}`;
    this.table = table;
    this.hovered = -1;
    if (!this.isSamePapers) this.selected = new Uint8Array(table.count);
    if (!this.isSamePapers || JSON.stringify(earlier.pictures) !== JSON.stringify(table.pictures)) {
      this.pictures?.destroy();
      this.pictures = new Pictures(table, this.stage.device, (arrival) => this.showPictures(arrival));
    }
    this.tiles = new Tiles(table, this.pictures);
  }

  // The selection that follows the user holds images only, so records without one are kept here.
  takeSelection(keys) {
    const { table } = this;
    const chosen = new Set(keys);
    const isChosen = (unit) => chosen.size > 0 && table.keysOf(unit).some((key) => chosen.has(key));
    this.selected = this.selected.map((was, unit) => (table.keyOf(unit) ? isChosen(unit) : was));
  }

  // Returns whether one has come since the wall opened.
  takeArrivals(sent) {
    const known = new Map(this.arrivals.map(({ name, image }) => [name, image]));
    const load = (src) => Object.assign(new Image(), { src: src ?? "", onload: () => this.drawOverlay() });
    this.arrivals = sent.map((each) => ({ ...each, image: known.get(each.name) ?? load(each.picture) }));
    const fresh = this.arrivals.find(({ name }) => !known.has(name));
    if (fresh) this.arrivalName = fresh.name;
    if (!fresh || !this.data) return false;
    if (this.address.parameters.has("open")) this.address.set({ open: null }, { addsStep: false });
    return true;
  }

  showPictures({ isOfAtlas }) {
    const isDue = !this.pictures.pagesDue || !(performance.now() - this.atlasDrawnAt < ATLAS_DRAWN_EVERY_MS);
    if (isOfAtlas && !isDue) return;
    if (isOfAtlas) Object.assign(this, { atlasDrawnAt: performance.now() }).tiles.points = null;
    this.stage.redraw();
  }

  update({ isBack = false }) {
    const { table, address, data } = this;
    if (!data || !address.isHere) return;
    const { parameters } = address;
    this.theme = themeOf(this.floor);
    this.view = viewOf(table, parameters);
    const filtering = `${[...parameters].filter(([name]) => /^(q$|f\.)/.test(name)).join("\n")} ${data.only}`;
    if (this.filters?.table !== table || filtering !== this.filtering) {
      Object.assign(this, { filtering, filters: new Filters(table, parameters, data.only), colouring: null });
    }
    if (!this.colouring || this.colouring.field !== this.view.colour) {
      this.colouring = colouring(table, this.view.colour, this.filters.passing);
      showLegend(this.legend, this);
    }
    this.findFocus(parameters.get("open") ?? "");
    this.toolbar.show();
    this.empty.hidden = this.filters.count > 0;
    this.left.hidden = !this.isFiltering;
    if (this.isFiltering) this.filterPanel.show();
    this.arrange(isBack);
    this.dress();
  }

  findFocus(name) {
    const { table, data } = this;
    const unit = table.unitNamed(name);
    const arrival = unit < 0 ? this.arrivals.find((each) => each.name === this.arrivalName) : undefined;
    const paper = arrival ?? (data.opened?.name === name ? data.opened : null);
    const closest = (paper?.closest ?? []).map((close) => table.unitNamed(close.name));
    this.focus = { unit, arrival, paper, closest: closest.filter((each) => each >= 0) };
  }

  arrange(isBack) {
    const { table, view, stage, laid } = this;
    const isTall = this.floor.clientWidth < this.floor.clientHeight;
    const shape = `${shapeOf(view)} ${isTall}`;
    const order = view.layout === "map" || view.layout === "grid" ? null : view.colour;
    const isLaid = laid?.table === table && laid.shape === shape && laid.order === order;
    const layout = isLaid ? stage.layout : layOut(table, view, isTall);
    for (const arrival of this.arrivals) arrival.position = layout.placeOf?.(arrival.place);
    this.note = `${layout.note ?? this.data.caption} ${this.data.left_out}`.trim();
    this.noteLine.textContent = this.note;
    showSidePanel(this.right, this);
    const camera = laid?.shape === shape && laid.table === table && !isBack ? stage.view : this.address.camera;
    stage.measure();
    this.tools.node.style.translate = `${stage.goal.room.right - stage.goal.width}px 0`;
    if (!isLaid) stage.arrange(layout, camera, { glides: laid?.table === table || this.isSamePapers });
    else if (isBack) stage.fly(stage.goalFor(camera));
    this.laid = { table, shape, order };
  }

  get measures() {
    return measuresOf(this.floor, this.left, this.right);
  }

  dress() {
    const { selected, litColour } = this;
    const { unit: open, paper, closest } = this.focus;
    const colours = this.colouring.ofUnit;
    const isSelecting = !this.right.hidden && !paper && open < 0;
    const isFocused = litColour == null && (closest.length > 0 || isSelecting);
    let { passing } = this.filters;
    if (litColour != null) passing = passing.map((passes, unit) => passes && colours[unit] === litColour);
    this.tiles.dress({ colours, passing, selected, isFocused, open, closest });
    this.stage.redraw();
  }

  // The size at which one of a window's pixels is one of the page's.
  get realPx() {
    return this.table.pictures.window_px;
  }

  batches(frame) {
    return this.tiles.batches(frame);
  }

  isMoved() {
    this.address.camera = this.stage.view;
  }

  isDrawn(frame) {
    this.drawOverlay();
    this.root.ariaBusy = frame.isMoving || this.pictures.isBusy;
  }

  drawOverlay() {
    const { frame } = this.stage;
    if (!frame) return;
    const { width, height } = frame.camera;
    Object.assign(this.overlay, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = this.overlay.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    drawOverlay(pen, this, frame);
  }

  tell(name, value) {
    this.address.flush();
    this.trigger(name, value);
  }

  showFilters() {
    this.isFiltering = !this.isFiltering;
    this.update({});
  }

  light(colour) {
    this.litColour = colour;
    this.dress();
  }

  // A unit of -1 closes the panel. Only the page can rank the closest, so it is told at once.
  open(unit) {
    Object.assign(this, { arrivalName: null, showsSelection: false });
    if (unit === this.focus.unit) return this.update({});
    this.address.set({ open: unit < 0 ? null : this.table.nameOf(unit) });
    if (unit < 0) return;
    this.address.flush();
    this.stage.reveal(unit);
  }

  openArrival({ name }) {
    this.open(-1);
    this.arrivalName = name;
    this.update({});
  }

  lookAtClosest() {
    const { stage } = this;
    const { unit, arrival, closest } = this.focus;
    const positions = [unit, ...closest].map((each) => (each < 0 ? arrival.position : stage.positionOf(each)));
    stage.surround(positions.filter(Boolean));
  }

  select(units, { adds = false, shows = true } = {}) {
    const { table } = this;
    this.selected = adds ? this.selected.slice() : new Uint8Array(table.count);
    for (const unit of units) this.selected[unit] = 1;
    if (shows) this.open(-1);
    this.showsSelection = shows;
    this.update({});
    this.tell("selected", [...table.units].flatMap((unit) => (this.selected[unit] ? table.keysOf(unit) : [])));
  }

  async save(kind) {
    this.noteLine.textContent = "Making the file…";
    this.tell("saved", kind === "csv" ? { kind } : { kind, ...(await snapshot(this)) });
    this.noteLine.textContent = this.note;
  }
}
