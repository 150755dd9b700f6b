// Controls that narrow a list. The choices are kept in the address, so they survive Back and can be shared.
//
// An item has `data-keys`, which a group of buttons looks at. A <select data-filter="kind"> looks at its `data-kind`,
// and the box "words" at its text. An element with `data-holds` or `data-group` is hidden once all its items are.
rulekb.ready(() => {
  "use strict";
  const controls = [...document.querySelectorAll("[data-filter]")];
  if (!controls.length) return;
  const tally = document.querySelector(".rk-tally");
  const texts = new Map();

  const buttonsOf = (control) => [...control.querySelectorAll("button")];
  const isGroup = (control) => !control.matches("input, select");
  const has = (keys, wanted) => (keys || "").split(" ").includes(wanted);
  const squashed = (text) => rulekb.names.plain(text).replace(/[^\p{L}\p{N}+]+/gu, " ");

  function textOf(item) {
    const named = item.querySelector(":scope > h3, :scope > a > strong, :scope > summary") || item;
    const parts = named.matches("tr") ? [...named.cells] : [named];
    if (!texts.has(item)) texts.set(item, squashed(parts.map((part) => part.textContent).join(" ")));
    return texts.get(item);
  }

  // "rockfall" finds "Rock-fall". Only from a word's start, or "ear" would find "the arm".
  function wordPattern(word) {
    const literal = word.replaceAll("+", "\\+");
    const withGaps = literal.replace(/\p{L}(?=\p{L})/gu, "$& ?");
    return new RegExp(`${literal}|(?:^| )${withGaps}`, "u");
  }

  // Shows the choice in its control, and gives the test that an item must pass.
  function testOf(control, state) {
    const name = control.dataset.filter;
    if (isGroup(control)) {
      const chosen = buttonsOf(control).filter((button) => state.getAll(name).includes(button.name));
      for (const button of buttonsOf(control)) button.setAttribute("aria-pressed", chosen.includes(button));
      const keysOf = (item) => item.dataset[control.dataset.looksAt || "keys"];
      return (item) => !chosen.length || chosen.some((button) => has(keysOf(item), button.value));
    }
    const value = state.get(name) || "";
    if (control.value !== value) control.value = value;
    control.classList.toggle("rk-on", Boolean(value));
    const key = control.selectedOptions?.[0]?.dataset.key ?? value;
    if (name !== "words") return (item) => !control.value || has(item.dataset[control.dataset.looksAt || name], key);
    const patterns = squashed(value).split(" ").filter(Boolean).map(wordPattern);
    return (item) => patterns.every((pattern) => pattern.test(textOf(item)));
  }

  function countWhatEachLeaves(control, counted, otherTests) {
    const counts = control.querySelectorAll("[data-leaves]");
    const left = counts.length ? counted.filter((item) => otherTests.every((test) => test(item))) : [];
    for (const count of counts) {
      count.textContent = left.filter((item) => has(item.dataset[control.dataset.looksAt || "keys"], count.parentNode.value)).length;
    }
  }

  function apply() {
    const items = [...document.querySelectorAll("[data-keys]")];
    const tests = controls.map((control) => testOf(control, rulekb.state()));
    for (const item of items) item.hidden = !tests.every((test) => test(item));
    const shownIn = (holder) => holder.querySelectorAll("[data-keys]:not([hidden])").length;
    for (const holder of document.querySelectorAll("[data-holds]")) {
      if (holder.matches("details") && rulekb.state().get("words")) holder.open = true;
      if (holder.querySelector(":scope > [data-list]")) continue; // its items are still to come
      holder.hidden = !shownIn(holder);
      const count = holder.querySelector("[data-count]");
      if (count) count.textContent = shownIn(holder);
    }
    for (const section of document.querySelectorAll("section[data-group]")) {
      for (const part of document.querySelectorAll(`[data-group="${section.dataset.group}"]`)) part.hidden = !shownIn(section);
    }
    const counted = items.filter((item) => !("repeat" in item.dataset));
    const shown = counted.filter((item) => !item.hidden).length;
    controls.forEach((control, position) => countWhatEachLeaves(control, counted, tests.filter((_, other) => other !== position)));
    if (tally) tally.textContent = shown === counted.length ? "" : `${shown} of ${counted.length}`;
  }

  // In a group with `data-several` the buttons combine. In any other, one is pressed at a time.
  function press(control, button) {
    const pressed = rulekb.state().getAll(control.dataset.filter);
    const others = "several" in control.dataset ? pressed.filter((name) => name !== button.name) : [];
    return pressed.includes(button.name) ? others : [...others, button.name];
  }

  for (const control of controls) {
    control.addEventListener(isGroup(control) ? "click" : "input", ({ target }) => {
      const button = target.closest("button");
      if (isGroup(control) && !button) return;
      rulekb.keep(control.dataset.filter, button ? press(control, button) : [control.value]);
      apply();
    });
  }
  // A plain anchor, such as a letter of an index, leaves the choices as they are.
  addEventListener("hashchange", () => (location.hash.includes("=") || !location.hash) && apply());
  document.addEventListener("rulekb:filled", apply);
  apply();
});
