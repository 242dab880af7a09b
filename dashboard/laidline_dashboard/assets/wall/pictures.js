// The tiles' pictures, in textures. An atlas holds all of them, small. Each shelf holds those that
// were last wanted at one larger size, and the last shelf holds real pixels.
const SHELF_SIDES_PX = [32, 64, 128, 256, 512];
// A picture may be shown this much larger than it is before a sharper one is fetched.
const STRETCH = 1.3;
const FETCHES_AT_ONCE = 3;
const MOST_IN_A_STRIP = 64;
export const NO_CELL = 0xffffffff;

function cellAt(column, row) {
  return column | (row << 16);
}

function greyTexture(device, width, height) {
  const sampler = { minFilter: "linear", magFilter: "linear" };
  return device.createTexture({ format: "r8unorm", width, height, sampler });
}

async function fetchPicture(address, signal) {
  const response = await fetch(address, { signal });
  if (!response.ok) throw new Error(`A picture was refused: ${response.status}`);
  return createImageBitmap(await response.blob());
}

function upload(texture, image, x, y) {
  texture.copyExternalImage({ image, x, y, width: image.width, height: image.height });
  image.close();
}

// Cells are given out in turn, and the oldest picture makes way for the newest.
class Shelf {
  constructor(side, table) {
    this.side = side;
    this.across = Math.floor(table.pictures.strip_px / side);
    this.down = Math.min(this.across, 2 * Math.ceil(table.count / this.across));
    this.cells = new Uint32Array(table.count).fill(NO_CELL);
    this.holders = new Int32Array(this.across * this.down).fill(-1);
    this.next = 0;
    // Those that are held or on their way, and those that were refused and are not asked for again.
    this.asked = new Set();
  }

  get roomInRow() {
    return this.across - (this.next % this.across);
  }

  reserve(units) {
    const first = this.next;
    units.forEach((unit, at) => {
      const earlier = this.holders[first + at];
      if (this.asked.delete(earlier)) this.cells[earlier] = NO_CELL;
      this.holders[first + at] = unit;
      this.asked.add(unit);
    });
    this.next = (first + units.length) % this.holders.length;
    return first;
  }

  put(device, image, units, first) {
    const [column, row] = [first % this.across, Math.floor(first / this.across)];
    if (units.some((unit, at) => this.holders[first + at] !== unit)) {
      // It was overtaken, and its cells have been given out again.
      return units.forEach((unit, at) => {
        if (this.holders[first + at] !== unit) return;
        this.asked.delete(unit);
        this.holders[first + at] = -1;
      });
    }
    this.texture ??= greyTexture(device, this.across * this.side, this.down * this.side);
    upload(this.texture, image, column * this.side, row * this.side);
    units.forEach((unit, at) => (this.cells[unit] = cellAt(column + at, row)));
  }
}

export class Pictures {
  // `device` is a promise, so that the atlas is on its way while the renderer starts.
  constructor(table, device, onArrival) {
    Object.assign(this, { table, device, onArrival });
    const { side_px, window_px } = table.pictures;
    const sides = SHELF_SIDES_PX.filter((side) => side > side_px && side < window_px);
    this.atlas = { side: side_px, cells: new Uint32Array(table.count).fill(NO_CELL) };
    this.shelves = (window_px ? [...sides, window_px] : []).map((side) => new Shelf(side, table));
    this.leaving = new AbortController();
    this.fetching = 0;
    this.pagesDue = table.pictures.pages.length;
    this.loadAtlas();
  }

  get isBusy() {
    return this.pagesDue + this.fetching > 0;
  }

  // Stand the pages in columns, and return the column and row of each one's first cell.
  packPages() {
    const { pages, across, side_px, strip_px } = this.table.pictures;
    let [column, row] = [0, 0];
    return pages.map(([, , count]) => {
      const rows = Math.ceil(count / across);
      if ((row + rows) * side_px > strip_px) [column, row] = [column + across, 0];
      row += rows;
      return [column, row - rows, row];
    });
  }

  loadAtlas() {
    const { pages, slots, across, page_size, side_px } = this.table.pictures;
    const corners = this.packPages();
    const unitsOfPage = pages.map(() => []);
    slots.forEach((slot, unit) => slot >= 0 && unitsOfPage[Math.floor(slot / page_size)].push(unit));
    const load = async (at) => {
      const [collection, number, , digest] = pages[at];
      const address = `wall/${collection}/${side_px}/page/${number}?v=${digest}`;
      const image = await fetchPicture(address, this.leaving.signal);
      const [column, row] = corners[at];
      const size = [corners.at(-1)[0] + across, Math.max(...corners.map(([, , end]) => end))];
      const device = await this.device;
      this.leaving.signal.throwIfAborted();
      this.atlas.texture ??= greyTexture(device, ...size.map((cells) => cells * side_px));
      upload(this.atlas.texture, image, column * side_px, row * side_px);
      for (const unit of unitsOfPage[at]) {
        const place = slots[unit] % page_size;
        this.atlas.cells[unit] = cellAt(column + (place % across), row + Math.floor(place / across));
      }
    };
    pages.forEach(async (_, at) => {
      await load(at).catch((error) => this.report(error));
      this.pagesDue--;
      this.onArrival({ isOfAtlas: true });
    });
  }

  report(error) {
    if (!this.leaving.signal.aborted) console.warn(error);
  }

  // The shelf for tiles of so many of the screen's own pixels, or none where the atlas will do.
  shelfFor(px) {
    if (px <= this.atlas.side * STRETCH) return null;
    return this.shelves.find((shelf) => px <= shelf.side * STRETCH) ?? this.shelves.at(-1);
  }

  // The atlas or the shelf that shows a unit best of those that hold it now.
  sourceOf(unit, wanted) {
    let best = this.atlas;
    for (const shelf of wanted ? this.shelves : []) {
      if (shelf.cells[unit] !== NO_CELL) best = shelf;
      if (best.side >= wanted.side) break;
    }
    return best;
  }

  // `units` come with the most wanted first. Half a shelf is taken, so that none pushes another out.
  want(shelf, units) {
    const most = this.table.count <= shelf.holders.length ? Infinity : shelf.holders.length / 2;
    let lacking = units.slice(0, most).filter((unit) => !shelf.asked.has(unit));
    while (lacking.length && this.fetching < FETCHES_AT_ONCE) {
      const collection = this.table.collectionOf(lacking[0]);
      const alike = lacking.filter((unit) => this.table.collectionOf(unit) === collection);
      const length = shelf.side > 512 ? 1 : Math.min(shelf.roomInRow, MOST_IN_A_STRIP);
      this.loadStrip(shelf, collection, alike.slice(0, length));
      lacking = lacking.filter((unit) => !shelf.asked.has(unit));
    }
  }

  async loadStrip(shelf, { key, digest }, units) {
    const first = shelf.reserve(units);
    const keys = units.map((unit) => this.table.keyOf(unit)).join(".");
    this.fetching++;
    try {
      const address = `wall/${key}/${shelf.side}/strip?s=${keys}&v=${digest}`;
      const image = await fetchPicture(address, this.leaving.signal);
      const device = await this.device;
      this.leaving.signal.throwIfAborted();
      shelf.put(device, image, units, first);
    } catch (error) {
      this.report(error);
    }
    this.fetching--;
    this.onArrival({ isOfAtlas: false });
  }

  destroy() {
    this.leaving.abort();
    for (const source of [this.atlas, ...this.shelves]) source.texture?.destroy();
  }
}
