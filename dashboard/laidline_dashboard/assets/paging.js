// The numbers of the pages stand under a list, and the next page is read from its top.
if (!window.laidlinePaging) {
  window.laidlinePaging = true;
  const toTheTop = ({ target }) => {
    if (target.closest?.(".st-key-paging button")) target.closest('[data-testid="stMain"]').scrollTo(0, 0);
  };
  window.addEventListener("click", toTheTop, true);
}
