// Start the wall. Its scripts lie in `wall/`, and come with deck.gl from Laidline's own server.
const NO_WEBGL =
  "The wall needs WebGL 2, which this browser lacks or has switched off. Switch on graphics " +
  "acceleration in its settings, or try another browser. Browse shows the same papers as a list.";
const NOT_LOADED = "The wall could not be loaded. Load the page again, or try a newer browser.";
const LEAST_HEIGHT_PX = 400;

function loadRenderer(address) {
  window.laidlineRenderer ??= new Promise((loaded, failed) => {
    const script = document.head.appendChild(document.createElement("script"));
    Object.assign(script, { src: address, onload: loaded, onerror: failed });
  });
  return window.laidlineRenderer;
}

function say(root, text) {
  root.className = "wall unavailable";
  root.textContent = text;
}

// Notices come and go above the wall, so its height follows the page's.
function fillTheWindow(root) {
  const page = document.querySelector('[data-testid="stMain"]');
  const fill = () => {
    const top = root.getBoundingClientRect().top + page.scrollTop;
    const room = document.fullscreenElement ? innerHeight : innerHeight - top;
    root.style.height = `${Math.max(Math.floor(room), LEAST_HEIGHT_PX)}px`;
  };
  const observer = new ResizeObserver(fill);
  for (const node of [page, ...page.querySelectorAll('[class*="st-key-wall-"]')]) {
    observer.observe(node);
  }
  root.addEventListener("fullscreenchange", fill);
  fill();
  return () => observer.disconnect();
}

async function start(root, data) {
  root.className = "wall";
  root.replaceChildren();
  const stopFilling = fillTheWindow(root);
  const code = new URL(data.code, location.href);
  const renderer = loadRenderer(`${code}deck.js`);
  const { Wall } = await import(`${code}main.js`);
  const wall = new Wall(root, renderer, (error) => {
    console.error(error);
    wall.leave();
    root.started = null; // the page's next message starts it afresh
    say(root, NOT_LOADED);
  });
  wall.leaving.signal.addEventListener("abort", stopFilling);
  return wall;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("section");
  root.started ??= document.createElement("canvas").getContext("webgl2") ? start(root, data) : false;
  if (!root.started) return say(root, NO_WEBGL);
  root.started.then(
    (wall) => wall.receive(data, setTriggerValue),
    () => say(root, NOT_LOADED),
  );
  // Streamlit calls this when the page is left. A browser has only a few WebGL contexts to give.
  return () => setTimeout(() => root.isConnected || root.started?.then((wall) => wall.leave()));
}
