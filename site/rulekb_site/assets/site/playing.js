// "I play": the reader's edition, and everything on a page that follows it.
rulekb.playing = (() => {
  "use strict";
  const { element, root, saved, settings } = rulekb;
  const all = (selector) => [...document.querySelectorAll(selector)];
  const listeners = [];
  const builtAddresses = new WeakMap();
  const builtOrder = new WeakMap();
  const stored = () => (settings.editions.includes(saved.get("edition")) ? saved.get("edition") : "");
  let chosen = stored();

  function leadTo(link, address) {
    if (!builtAddresses.has(link)) builtAddresses.set(link, link.href);
    link.href = address ? root + address : builtAddresses.get(link);
  }

  function putOwnCardsFirst(list) {
    if (!builtOrder.has(list)) builtOrder.set(list, [...list.children]);
    const isOwn = (card) => card.dataset.of.split(" ").includes(chosen);
    list.append(...[...builtOrder.get(list)].sort((a, b) => isOwn(b) - isOwn(a)));
  }

  function pointToOwnVersion() {
    document.querySelector(".rk-own-version")?.remove();
    const counterpart = all("[data-counterpart]").find((link) => link.dataset.counterpart === chosen);
    const removed = all("[data-removed]").find((note) => note.dataset.removed === chosen);
    removed?.parentNode.before(element("p.rk-banner.rk-own-version", {}, "The edition that you play has removed this."));
    if (!counterpart) return;
    const link = element("a", { href: counterpart.href }, `Open it in ${counterpart.firstChild.textContent}`);
    counterpart.parentNode.before(element("p.rk-banner.rk-own-version.rk-no-print", {}, "This is not the edition that you play. ", link));
  }

  function follow() {
    leadTo(document.querySelector("[data-menu=rules]"), chosen && `${chosen}/index.html`);
    for (const link of all("a[data-instead]")) leadTo(link, link.dataset.for === chosen && link.dataset.instead);
    new Set(all("[data-of]").map((card) => card.parentNode)).forEach(putOwnCardsFirst);
    for (const choice of all(".rk-playing button")) choice.setAttribute("aria-pressed", choice.value === chosen);
    pointToOwnVersion();
  }

  function change(edition) {
    chosen = edition;
    follow();
    listeners.forEach((listener) => listener());
  }

  document.addEventListener("click", ({ target }) => {
    if (!target.matches(".rk-playing button")) return;
    change(target.value === chosen ? "" : target.value);
    saved.set("edition", chosen);
  });
  rulekb.ready(follow);
  // Back may show a page as it was before the choice was made.
  addEventListener("pageshow", ({ persisted }) => persisted && stored() !== chosen && change(stored()));

  function chooser(editions) {
    const choice = (tag, value, label) => element(tag, { type: "button", value, "aria-pressed": value === chosen }, label);
    const choices = editions.map((edition) => choice(`button.${edition.colour}`, edition.id, edition.badge));
    return element("div.rk-playing", {}, element("span.rk-quiet", {}, "I play"), choices, choice("button", "", "Any"));
  }

  return { chooser, edition: () => chosen, onChange: (listener) => listeners.push(listener) };
})();
