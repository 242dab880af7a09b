// One action of the user's is one step of the browser's history, so that Back undoes just that.
//
// Streamlit adds a step each time that the server touches the address. Opening another page takes
// two, and the first holds the old page with the new page's parameters, where Back would land.
// So the first change after an action adds a step, and any further change corrects that step.
if (!window.laidlineHistory) {
  window.laidlineHistory = true;
  let mayAddStep = false;
  const addStep = history.pushState.bind(history);

  history.pushState = (...step) => {
    if (mayAddStep) addStep(...step);
    else history.replaceState(...step);
    mayAddStep = false;
  };

  const noteAction = (event) => {
    const isDoubleClick = event.detail > 1;
    if (!isDoubleClick) mayAddStep = true;
  };
  for (const action of ["mousedown", "click", "touchend", "keydown", "change", "drop"]) {
    window.addEventListener(action, noteAction, true);
  }
  window.addEventListener("popstate", () => { mayAddStep = false; }, true);
}
