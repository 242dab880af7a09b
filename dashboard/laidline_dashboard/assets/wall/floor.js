// What the page's style sheet makes of the floor, which is the element that the tiles lie on.
export function themeOf(node) {
  const style = getComputedStyle(node);
  const channels = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map(Number);
  return { ground: channels(style.backgroundColor), ink: channels(style.color), font: style.fontFamily };
}

// The size of the floor, and the part of it that no panel covers.
export function measuresOf(floor, leftPanel, rightPanel) {
  const { clientWidth: width, clientHeight: height } = floor;
  const room = { left: 0, top: 0, right: width, bottom: height };
  for (const panel of [leftPanel, rightPanel].filter((each) => each.offsetWidth)) {
    if (panel.offsetTop > 0) room.bottom = panel.offsetTop;
    else if (panel === leftPanel) room.left = panel.offsetWidth;
    else room.right = panel.offsetLeft;
  }
  return { width, height, room };
}
