// Buttons that narrow a list by tag or status. The choice is kept in the address.
rulekb.ready(() => {
  "use strict";
  const group = document.querySelector("[data-filter]");
  if (!group) return;
  const buttons = [...group.querySelectorAll("button")];

  function apply(name) {
    const chosen = buttons.find((button) => button.name === name);
    for (const button of buttons) button.setAttribute("aria-pressed", button === chosen);
    for (const item of document.querySelectorAll("[data-keys]")) {
      item.hidden = !!chosen && !item.dataset.keys.split(" ").includes(chosen.value);
    }
    for (const section of document.querySelectorAll("section[data-group]")) {
      const empty = !section.querySelector("[data-keys]:not([hidden])");
      for (const part of document.querySelectorAll(`[data-group="${section.dataset.group}"]`)) part.hidden = empty;
    }
  }

  function fromAddress() {
    const name = new URLSearchParams(location.hash.slice(1)).get(group.dataset.filter);
    if (name !== null) apply(name);
  }

  group.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    const name = button.getAttribute("aria-pressed") === "true" ? "" : button.name;
    history.replaceState(null, "", name ? `#${new URLSearchParams({ [group.dataset.filter]: name })}` : location.pathname);
    apply(name);
  });
  addEventListener("hashchange", fromAddress);
  fromAddress();
});
