// The view lives in the address, as on every page. The camera lives in its fragment, after `#`.
//
// Streamlit keeps its own copy of the parameters, and reads them again only when the history moves.
// So it is told of a change as it would be of Back. Nothing on the wall waits for its answer.
const TELL_AFTER_MS = 900;
const CAMERA_AFTER_MS = 250;

export class Address {
  constructor(root, signal, onChange) {
    this.onChange = onChange;
    this.path = location.pathname;
    const onBack = (event) => event.isTrusted && this.isHere && onChange({ isBack: true });
    addEventListener("popstate", onBack, { signal });
    // A menu outside the wall must act on the view as it is now.
    const beforeOthers = (event) => event.composedPath().includes(root) || this.flush();
    for (const action of ["pointerdown", "focusin"]) {
      addEventListener(action, beforeOthers, { signal, capture: true });
    }
  }

  get isHere() {
    return location.pathname === this.path;
  }

  get parameters() {
    return new URLSearchParams(location.search);
  }

  // Each value is a text or a list, and an empty one removes its parameter.
  set(changes, { keepsCamera = true, addsStep = true } = {}) {
    const parameters = this.parameters;
    for (const [name, value] of Object.entries(changes)) {
      parameters.delete(name);
      for (const each of [value || []].flat()) parameters.append(name, each);
    }
    clearTimeout(this.cameraTimer);
    const address = `?${parameters}${keepsCamera ? (this.fragment ?? location.hash) : ""}`;
    history[addsStep ? "pushState" : "replaceState"](history.state, "", address);
    this.fragment = null;
    clearTimeout(this.untold);
    this.untold = setTimeout(() => this.flush(), TELL_AFTER_MS);
    this.onChange({});
  }

  flush() {
    if (!this.untold) return;
    clearTimeout(this.untold);
    this.untold = null;
    if (this.isHere) dispatchEvent(new PopStateEvent("popstate"));
  }

  // The middle of the view and its width, in tiles, or null for the whole wall.
  get camera() {
    const [x, y, width] = location.hash.replace("#at=", "").split(",").map(parseFloat);
    return Number.isFinite(x + y + width) && width > 0 ? { x, y, width } : null;
  }

  set camera(view) {
    const numbers = view && [view.x, view.y, view.width].map((each) => +each.toFixed(3));
    this.fragment = view ? `#at=${numbers}` : "";
    clearTimeout(this.cameraTimer);
    this.cameraTimer = setTimeout(() => {
      if (this.isHere) history.replaceState(history.state, "", `?${this.parameters}${this.fragment}`);
      this.fragment = null;
    }, CAMERA_AFTER_MS);
  }
}
