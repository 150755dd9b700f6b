// Added to each page by `rulekb serve`: reloads after a good edit, in the same place, and shows a broken one.
(() => {
  "use strict";
  const ASK_EVERY = 200;
  const PLACE = `rulekb place ${location.pathname}`;
  const { built } = document.currentScript.dataset;
  const folds = () => [...document.querySelectorAll("details")];

  // An open list may still be on its way, and the page is too short until it comes. So the place holds till the reader moves.
  let place = JSON.parse(sessionStorage.getItem(PLACE));
  sessionStorage.removeItem(PLACE);
  for (const move of ["pointerdown", "wheel", "keydown"]) addEventListener(move, () => { place = null; });

  function reloadInPlace() {
    const isOnItsWay = place && document.querySelector("details[open] > [data-list]");
    sessionStorage.setItem(PLACE, JSON.stringify(isOnItsWay ? place : { top: scrollY, open: folds().map((fold) => fold.open) }));
    location.reload();
  }

  function returnToPlace() {
    if (!place) return;
    folds().forEach((fold, position) => { fold.open = place.open[position] ?? fold.open; });
    scrollTo(0, place.top);
  }

  async function ask() {
    const state = await fetch("/_rulekb/state").then((response) => response.json(), () => null);
    if (state && state.built !== built) return reloadInPlace();
    if (state?.error) window.rulekb?.notices.show("broken", `This is the last good build. The latest edit failed:\n${state.error}`);
    setTimeout(ask, state ? ASK_EVERY : 10 * ASK_EVERY);
  }

  document.addEventListener("rulekb:filled", returnToPlace);
  addEventListener("load", () => {
    returnToPlace();
    ask();
  });
})();
