// Streamlit sends a box's text when the box loses the focus. Escape closes a popover without that,
// and so would lose what was being typed in it.
if (!window.laidlineKeepsTyping) {
  window.laidlineKeepsTyping = true;
  const inPopover = '[data-testid="stPopoverBody"]';
  const boxes = `${inPopover} textarea, ${inPopover} [data-testid="stTextInput"] input`;
  const leaveTheBox = (event) => {
    if (event.key === "Escape" && event.target.matches?.(boxes)) {
      event.target.closest(inPopover).focus();
      event.target.blur();
    }
  };
  window.addEventListener("keydown", leaveTheBox, true);
}
