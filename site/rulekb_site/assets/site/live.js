// Added to each page by `rulekb serve`: reloads after a good edit, in the same place, and shows a broken one.
(() => {
  "use strict";
  const ASK_EVERY = 200;
  const PLACE = `rulekb place ${location.pathname}`;
  const { built } = document.currentScript.dataset;
  const folds = () => [...document.querySelectorAll("details")];

  function reloadInPlace() {
    sessionStorage.setItem(PLACE, JSON.stringify({ top: scrollY, open: folds().map((fold) => fold.open) }));
    location.reload();
  }

  function returnToPlace() {
    const place = JSON.parse(sessionStorage.getItem(PLACE));
    sessionStorage.removeItem(PLACE);
    if (!place) return;
    const restore = () => {
      folds().forEach((fold, position) => { fold.open = place.open[position] ?? fold.open; });
      scrollTo(0, place.top);
    };
    restore();
    // An open list may still be on its way, and the page is too short until it comes.
    const untilTheReaderMoves = new AbortController();
    document.addEventListener("rulekb:filled", restore, { signal: untilTheReaderMoves.signal });
    for (const move of ["pointerdown", "wheel", "keydown"]) addEventListener(move, () => untilTheReaderMoves.abort());
  }

  async function ask() {
    const state = await fetch("/_rulekb/state").then((response) => response.json(), () => null);
    if (state && state.built !== built) return reloadInPlace();
    if (state?.error) window.rulekb?.notices.show("broken", `This is the last good build. The latest edit failed:\n${state.error}`);
    setTimeout(ask, state ? ASK_EVERY : 10 * ASK_EVERY);
  }

  addEventListener("load", () => {
    returnToPlace();
    ask();
  });
})();
