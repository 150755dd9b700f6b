// Shows a cited rule in place: on hover, on keyboard focus, and on a tap.
rulekb.ready(() => {
  "use strict";
  const { element, button, names } = rulekb;
  const HOVER_DELAY = 220;
  const SHOW_WAITING_AFTER = 150;
  // In pixels: the gap to the link, the margin at the screen's sides, and the room that the site's header needs.
  const [GAP, MARGIN, HEADER] = [6, 8, 70];
  // The link on the page, then each link that was followed inside the preview.
  let trail = [];
  let box = null;
  let timer;
  let touched = false;
  // A tapped preview covers the page, so Back takes it away, a step at a time.
  let stepsInHistory = 0;
  let isReturningFocus = false;

  const linkAt = (event) => event.target.closest?.("a.rk-ref, :is(.rk-options, .rk-stats, .rk-fields, .rk-names, .rk-folded, .rk-users, .rk-families) a:not([class])");
  const inside = (node) => !!box?.contains(node);
  const banner = (words) => element("p.rk-banner", {}, words);

  function remove() {
    clearTimeout(timer);
    if (inside(document.activeElement)) returnFocus();
    box?.remove();
    [box, trail, stepsInHistory] = [null, [], 0];
  }

  function returnFocus() {
    isReturningFocus = true;
    trail[0].focus({ preventScroll: true });
    isReturningFocus = false;
  }

  function close() {
    if (stepsInHistory) history.go(-stepsInHistory);
    remove();
  }

  const goBack = () => (stepsInHistory ? history.back() : show(trail.slice(0, -1)));

  async function textFor(link, index, rule, anchor) {
    const { html, conflicts, parameter } = await index.text(rule);
    const text = rulekb.ruleText(html);
    // A clause comes with the clauses under it.
    const isUnder = (node) => node.matches(".rk-clause") && node.dataset.section.startsWith(anchor) && /^\D/.test(node.dataset.section.slice(anchor.length));
    const parts = anchor ? [...text.querySelectorAll("[data-section]")].filter((node) => node.dataset.section === anchor || isUnder(node)) : [];
    if (parts.length) text.replaceChildren(...parts);
    if (!html) text.append(element("p", {}, "Open it to see what it holds."));
    for (const conflict of parts.length ? [] : conflicts) text.append(banner("The sources also give this other text:"), ...rulekb.ruleText(conflict).childNodes);
    if (text.querySelector("mark") && rule.edition.marked) text.append(element("p.rk-quiet", {}, element("mark", {}, "Marked text"), ` ${rule.edition.marked}`));
    const { value } = link.dataset;
    if (value && value !== parameter) text.prepend(element("p.rk-given", {}, parameter ? `${parameter} is ${value}` : `Cited with the value ${value}`));
    if ("passing" in link.dataset) text.append(element("p.rk-quiet", {}, "Linked by its name alone. The words may mean something else."));
    if (conflicts.length) text.prepend(banner(`The sources disagree: they give ${conflicts.length + 1} texts under this name.`));
    if (link.classList.contains("rk-foreign")) text.prepend(banner(`This edition’s sources lack the rule. This is the text of ${rule.edition.title}.`));
    return text;
  }

  // Without a rule, it is the frame round a message: the link inside still leads on.
  function draw(link, text, rule) {
    const title = rule?.title ?? link.textContent;
    const labelled = (node, label) => Object.assign(node, { ariaLabel: label, title: label });
    const back = trail.length > 1 && labelled(button("button.rk-preview__back", "←", goBack), "Back");
    const dismiss = labelled(button("button.rk-preview__close", "×", close), "Close");
    const hadFocus = inside(document.activeElement);
    text.tabIndex = 0;
    box?.remove();
    box = element(
      `div.rk-page.rk-preview.${rule?.edition.colour ?? "rk-waiting"}`, { role: "dialog", "aria-label": title },
      element("div.rk-preview__head", {}, back, element("strong", {}, title), rule && names.badge(rule.edition), dismiss),
      text,
      trail[0].matches(":focus-visible") && element("p.rk-quiet.rk-preview__hint", {}, "Press ↓ to go into this preview."),
      element("a.rk-preview__open", { href: rule && !link.href.includes(encodeURI(rule.url)) ? rulekb.root + rule.url : link.href }, `Open this ${rule?.kind ?? "page"} →`),
    );
    document.body.append(box);
    place();
    if (hadFocus) text.focus({ preventScroll: true });
  }

  function place() {
    const at = trail[0].getClientRects()[0];
    if (!at) return;
    const fitsBelow = at.bottom + box.offsetHeight + 2 * GAP < innerHeight;
    const fitsAbove = at.top >= box.offsetHeight + HEADER;
    const rightmost = document.documentElement.clientWidth - box.offsetWidth - MARGIN;
    box.style.left = `${scrollX + Math.max(MARGIN, Math.min(at.left, rightmost))}px`;
    box.style.top = `${scrollY + (fitsBelow || !fitsAbove ? at.bottom + GAP : at.top - box.offsetHeight - GAP)}px`;
  }

  function isShared(index, played) {
    const { rule } = index.target(location);
    return !!played?.base && !!rule && played.has(rule);
  }

  async function show(links) {
    trail = links;
    const link = links.at(-1);
    const say = (words) => trail === links && draw(link, element("div.rk-text", { role: "status" }, element("p", {}, words)));
    const waiting = setTimeout(say, SHOW_WAITING_AFTER, "Loading…");
    try {
      const index = await names.index();
      const { rule: linked, anchor } = index.target(link);
      if (!linked) throw rulekb.outdated();
      // A page that an edition shares with its base leads on to that edition's rules, for those who play it.
      const played = index.editions.find(({ id }) => id === rulekb.playing.edition());
      const rule = (link.closest(".rk-text") && isShared(index, played) && played.inForce(linked)) || linked;
      const text = await textFor(link, index, rule, anchor);
      if (trail === links) draw(link, text, rule);
    } catch (error) {
      say(rulekb.excuse(error));
    } finally {
      clearTimeout(waiting);
    }
  }

  function showTapped(link) {
    // Another link of the page takes the place of the preview that is showing.
    const takesItsPlace = stepsInHistory > 0 && !inside(link);
    if (!takesItsPlace) history.pushState({ preview: ++stepsInHistory }, "");
    show([...trail.slice(0, stepsInHistory - 1), link]);
  }

  // The page takes the place of the previews in the history, so that Back returns to where they were opened.
  function leaveFor(address) {
    addEventListener("popstate", () => setTimeout(() => location.assign(address)), { once: true });
    close();
  }

  function after(delay, action) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  // The down arrow leads from a link into its preview. Tab leads past it, or out of it to what follows the link.
  function enterOrLeave(event) {
    const stops = [...box.querySelectorAll("a[href], button, [tabindex='0']")];
    if (event.key === "ArrowDown" && event.target === trail[0]) {
      event.preventDefault();
      box.querySelector(".rk-text").focus();
    } else if (event.key === "Tab" && event.target === (event.shiftKey ? stops[0] : stops.at(-1))) {
      if (event.shiftKey) event.preventDefault();
      close();
    } else if (event.key === "Tab" && event.target === trail[0]) {
      close();
    }
  }

  document.addEventListener("pointerdown", (event) => { touched = event.pointerType !== "mouse"; }, true);
  document.addEventListener("pointerover", (event) => {
    if (event.pointerType !== "mouse" || stepsInHistory) return;
    const link = linkAt(event);
    if (inside(event.target) || (link && link === trail[0])) clearTimeout(timer);
    else if (link) after(HOVER_DELAY, () => show([link]));
    else if (!trail[0]?.matches(":focus-visible") && !inside(document.activeElement)) after(HOVER_DELAY, close);
  });
  document.addEventListener("focusin", (event) => {
    const link = linkAt(event);
    if (inside(event.target) || isReturningFocus || touched) return;
    if (link?.matches(":focus-visible")) show([link]);
    else if (!link) close();
  });
  document.addEventListener("keydown", (event) => {
    touched = false;
    if (event.key === "Escape") close();
    else if (box) enterOrLeave(event);
  });
  document.addEventListener("click", (event) => {
    const link = linkAt(event);
    const isInBox = event.composedPath().some((node) => node.classList?.contains("rk-preview"));
    const leaving = stepsInHistory && !link && event.target.closest("a[href]");
    if (leaving) {
      event.preventDefault();
      leaveFor(leaving.href);
    } else if (link && touched) {
      event.preventDefault();
      if (link === trail.at(-1)) close();
      else showTapped(link);
    } else if (link && isInBox && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      show([...trail, link]);
    } else if (!isInBox) {
      close();
    }
  });
  addEventListener("popstate", () => {
    if (!stepsInHistory) return;
    stepsInHistory = Math.min(history.state?.preview ?? 0, trail.length);
    if (stepsInHistory) show(trail.slice(0, stepsInHistory));
    else remove();
  });
  // Safari sends no click for a tap on plain text, unless something below the body listens.
  document.querySelector("main").addEventListener("click", () => {});
  addEventListener("pagehide", remove);
});
