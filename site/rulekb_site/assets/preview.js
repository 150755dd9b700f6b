// Shows a cited rule in place: on hover, on keyboard focus, and on a tap.
rulekb.ready(() => {
  "use strict";
  const { element, names, root } = rulekb;
  const HOVER_DELAY = 220;
  let open = null; // { link, box }
  let wanted = null;
  let timer;
  let touched = false;
  let byUrl;

  const linkAt = (event) => event.target.closest?.("a.rk-ref");
  const inside = (node) => !!node && !!open?.box.contains(node);

  function close() {
    clearTimeout(timer);
    open?.box.remove();
    open = wanted = null;
  }

  async function content(link) {
    const index = await names.index();
    byUrl ??= new Map(index.rules.map((rule) => [rule.url, rule]));
    const [address, anchor] = link.href.slice(root.length).split("#").map(decodeURIComponent);
    const rule = byUrl.get(address);
    const { html, conflicts, parameter } = await index.text(rule);
    const text = rulekb.ruleText(html);
    const section = anchor && [...text.querySelectorAll("[data-section]")].find((node) => node.dataset.section === anchor);
    if (section) text.replaceChildren(section);
    for (const conflict of section ? [] : conflicts) {
      text.append(element("p.rk-banner", {}, "The sources also give this other text:"), ...rulekb.ruleText(conflict).childNodes);
    }
    if (text.querySelector("mark") && rule.edition.marked) text.append(element("p.rk-quiet", {}, element("mark", {}, "Marked text"), ` ${rule.edition.marked}`));
    const value = link.dataset.value;
    if (value && value !== parameter) text.prepend(element("p.rk-given", {}, parameter ? `${parameter} is ${value}` : `Cited with the value ${value}`));
    if (link.classList.contains("rk-foreign")) {
      text.prepend(element("p.rk-banner", {}, `This edition’s sources lack the rule. This is the text of ${rule.edition.title}.`));
    }
    text.tabIndex = 0;
    const dismiss = element("button", { type: "button", "aria-label": "Close" }, "×");
    return element(
      `div.rk-page.rk-preview.${rule.edition.colour}`, { role: "dialog", "aria-label": rule.title },
      element("div.rk-preview__head", {}, element("strong", {}, rule.title), names.badge(rule.edition), dismiss),
      text,
      element("a.rk-preview__open", { href: link.href }, `Open this ${rule.kind} →`),
    );
  }

  async function show(link) {
    wanted = link;
    const box = await content(link);
    if (wanted !== link) return;
    const nested = inside(link) && open;
    open?.box.remove();
    open = { link: nested ? nested.link : link, box };
    document.body.append(box);
    const at = open.link.getClientRects()[0];
    const below = at.bottom + box.offsetHeight + 12 < innerHeight || at.top < box.offsetHeight + 70;
    box.style.left = `${scrollX + Math.max(8, Math.min(at.left, document.documentElement.clientWidth - box.offsetWidth - 8))}px`;
    box.style.top = `${scrollY + (below ? at.bottom + 6 : at.top - box.offsetHeight - 6)}px`;
  }

  function after(delay, action) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  // Without its data a preview stays shut, and the link is still a link.
  const tryToShow = (link) => show(link).catch(close);

  document.addEventListener("pointerdown", (event) => { touched = event.pointerType !== "mouse"; }, true);
  document.addEventListener("pointerover", (event) => {
    if (event.pointerType !== "mouse") return;
    const link = linkAt(event);
    if (inside(event.target) || (link && link === open?.link)) clearTimeout(timer);
    else if (link) after(HOVER_DELAY, () => tryToShow(link));
    else if (!touched && !wanted?.matches(":focus-visible")) after(HOVER_DELAY, close);
  });
  document.addEventListener("focusin", (event) => {
    const link = linkAt(event);
    if (inside(event.target)) return;
    if (link?.matches(":focus-visible")) tryToShow(link);
    else if (!link) close();
  });
  document.addEventListener("keydown", (event) => {
    touched = false;
    if (event.key === "Escape") close();
  });
  document.addEventListener("click", (event) => {
    const link = linkAt(event);
    if (link && touched) {
      event.preventDefault();
      if (link === open?.link) close();
      else show(link).catch(() => location.assign(link.href));
    } else if (!inside(event.target) || event.target.closest("button") || (touched && !event.target.closest("a"))) {
      close();
    }
  });
  // Safari sends no click for a tap on plain text, unless something below the body listens.
  document.querySelector("main").addEventListener("click", () => {});
  addEventListener("pagehide", close);
});
