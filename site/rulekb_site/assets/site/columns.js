// A compared sentence is written once, with its lost and its gained words. This adds the two sides for a wide screen.
rulekb.ready(() => {
  "use strict";
  const { element } = rulekb;

  function oldSide(node) {
    if (node.matches?.("ins, .rk-moved")) return null;
    const copy = node.cloneNode(true);
    if (copy.dataset?.old !== undefined) copy.textContent = copy.dataset.old;
    copy.removeAttribute?.("title");
    return copy;
  }

  for (const row of document.querySelectorAll(".rk-row")) {
    const nodes = [...row.childNodes];
    row.replaceChildren(
      element("p.rk-row__old", {}, nodes.map(oldSide)),
      element("p.rk-row__new", {}, nodes.filter((node) => !node.matches?.("del")).map((node) => node.cloneNode(true))),
      element("p.rk-row__both", {}, nodes),
    );
  }
});
