// The search box: names first, then the full text.
rulekb.ready(() => {
  "use strict";
  const { element, names, root, saved } = rulekb;
  const MOST_NAMES = 20;
  const MOST_TEXTS = 20;
  const SHORTEST_TEXT_QUERY = 3;
  const input = document.getElementById("_search");
  const chooser = element("div.rk-results__editions");
  const list = element("div", { id: "_results", role: "listbox", "aria-label": "Results" });
  const status = element("p.rk-quiet", { role: "status" });
  const panel = element("div.rk-results", { hidden: "" }, chooser, list, status);
  const plainTexts = new Map();
  let own = saved.get("edition") ?? rulekb.settings.edition;
  let active = 0;
  let latest = 0;
  let searching = Promise.resolve();
  input.parentNode.append(panel);
  input.setAttribute("aria-controls", list.id);

  const isOwn = (rule) => rule.edition.id === own;

  function byName(index, query) {
    const direct = names.matches([...index.factions, ...index.keys], query);
    const matched = new Set(direct.map(({ rule }) => rule));
    // An old name leads on to what the rule is called in other editions.
    const onward = direct
      .filter(({ rank, kind }) => kind !== "section" && rank !== names.RANK.word && (rank !== names.RANK.prefix || direct.length < 8))
      .flatMap((match) => match.rule.counterparts.map((number) => ({ ...match, rule: index.rules[number], from: match.rule })))
      .filter(({ rule }) => !matched.has(rule));
    const order = (m) => [m.rank + (m.kind === "section" ? 1.5 : 0), !isOwn(m.rule), !!m.from, m.kind !== "name", m.text.length, !!m.rule.isVariant, m.rule.kind === "model", -m.rule.edition.number];
    const sorted = [...direct, ...onward].map((match) => [order(match), match]);
    sorted.sort(([a], [b]) => a.map((value, i) => value - b[i]).find(Boolean) || 0);
    const best = new Map();
    for (const [, match] of sorted) if (!best.has(match.rule) && best.size < MOST_NAMES) best.set(match.rule, match);
    return [...best.values()];
  }

  function nameResult({ rule, from, kind, text, anchor }) {
    if (from) return result(rule, rule.title, `${from.title} in ${from.edition.badge} leads here`);
    if (kind === "section") return result(rule, text, `Part of ${rule.title}`, anchor);
    return result(rule, rule.title, { alias: `Also called ${text}`, former: `Formerly ${text}` }[kind]);
  }

  function result(rule, title, detail, anchor) {
    const href = root + rule.url + (anchor ? `#${anchor}` : "");
    const kind = rule.kind !== "rule" && element("span.rk-kind", {}, rule.kind);
    const attributes = { href, role: "option", tabindex: -1, id: `_result-${rule.number}` };
    return element("a.rk-result", attributes, element("strong", {}, title), kind, names.badge(rule.edition), detail && element("span.rk-quiet", {}, detail));
  }

  async function textsOf(index, number) {
    if (!plainTexts.has(number)) {
      const entities = { "&lt;": "<", "&gt;": ">", "&#34;": '"', "&#39;": "'", "&amp;": "&" };
      const strip = (html) =>
        html.replace(/<span class="rk-badge.*?<\/span>/g, "").replace(/<\/(?:p|t[dh]|d[td]|h\d)>|<br>/g, " ").replace(/<[^>]*>/g, "")
          .replace(/&[#\w]+;/g, (entity) => entities[entity]);
      const rows = await index.file(number);
      plainTexts.set(number, rows.map(([html, , , conflicts = []]) => strip([html, ...conflicts].join(" "))));
    }
    return plainTexts.get(number);
  }

  // Every word must start a word of the text. The whole phrase ranks first.
  async function byText(index, query, skip) {
    const escape = (word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/['’]/g, "['’]").replace(/["”]/g, '["”]').replaceAll("-", "[- ]?");
    const parts = query.trim().split(/\s+/).map((word) => (/^\w/.test(word) ? "\\b" : "") + escape(word));
    const patterns = parts.map((part) => new RegExp(part, "i"));
    const phrase = new RegExp(parts.join("\\s+"), "i");
    const numbers = Array.from({ length: Math.ceil(index.rules.length / index.perFile) }, (_, number) => number);
    const files = await Promise.allSettled(numbers.map((number) => textsOf(index, number)));
    const hits = [];
    files.forEach((file, number) => file.value?.forEach((text, offset) => {
      const rule = index.rules[number * index.perFile + offset];
      if (skip.has(rule) || !patterns.every((pattern) => pattern.test(text))) return;
      const whole = phrase.exec(text);
      hits.push({ rule, text, at: whole || patterns[0].exec(text), score: 2 * !!whole + isOwn(rule) });
    }));
    hits.sort((a, b) => b.score - a.score || b.rule.edition.number - a.rule.edition.number);
    const partial = files.some((file) => file.status === "rejected");
    return { partial, total: hits.length, results: hits.slice(0, MOST_TEXTS).map((hit) => result(hit.rule, hit.rule.title, snippet(hit))) };
  }

  function snippet({ text, at }) {
    const end = at.index + at[0].length;
    const before = at.index > 50 ? `…${text.slice(at.index - 50, at.index).replace(/^\S*\s/, "")}` : text.slice(0, at.index);
    const after = text.length > end + 70 ? `${text.slice(end, end + 70).replace(/\s\S*$/, "")}…` : text.slice(end);
    return [before, element("mark", {}, at[0]), after];
  }

  function showChooser(index) {
    chooser.hidden = index.editions.length < 2;
    if (!chooser.children.length) {
      const buttons = index.editions.map((edition) => element(`button.${edition.colour}`, { type: "button", value: edition.id }, edition.badge));
      chooser.append(element("span.rk-quiet", {}, "I play"), ...buttons);
    }
    for (const button of chooser.querySelectorAll("button")) button.setAttribute("aria-pressed", button.value === own);
  }

  async function showNames() {
    const turn = ++latest;
    const query = input.value;
    const index = await names.index().catch(() => null);
    if (turn !== latest) return;
    status.textContent = index ? "" : rulekb.UNAVAILABLE;
    if (!index) return;
    showChooser(index);
    const found = byName(index, query);
    list.replaceChildren(...found.map(nameResult));
    select(0);
    const rest = showTexts(index, query, found, turn);
    if (!found.length) await rest;
  }

  async function showTexts(index, query, found, turn) {
    if (query.trim().length >= SHORTEST_TEXT_QUERY || /[^\0-\x7f]/.test(query)) {
      // Let the names paint first.
      if (found.length) await new Promise((resolve) => setTimeout(resolve, 60));
      if (turn !== latest) return;
      const { results, total, partial } = await byText(index, query, new Set(found.map(({ rule }) => rule)));
      if (turn !== latest) return;
      list.append(...results);
      select(active);
      if (total > results.length) status.textContent = `${total - results.length} more rules have these words. Add a word to narrow them down.`;
      if (partial) status.textContent = "Some rule texts are not on your device, and were not searched.";
    }
    if (query.trim() && !list.children.length) status.textContent ||= `No rule matches “${query.trim()}”.`;
  }

  function select(position) {
    const options = [...list.children];
    list.hidden = !options.length;
    active = options.length ? (position + options.length) % options.length : 0;
    options.forEach((option, index) => option.setAttribute("aria-selected", index === active));
    if (options.length) input.setAttribute("aria-activedescendant", options[active].id);
    else input.removeAttribute("aria-activedescendant");
  }

  function setOpen(open) {
    panel.hidden = !open;
    input.setAttribute("aria-expanded", open);
    if (open) searching = showNames();
  }

  input.addEventListener("focus", () => setOpen(true));
  input.addEventListener("input", () => setOpen(true));
  input.addEventListener("keydown", async (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      select(active + (event.key === "ArrowDown" ? 1 : -1));
      list.children[active]?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" && !event.isComposing) {
      await searching;
      list.children[active]?.click();
    }
  });
  list.addEventListener("click", () => setOpen(false));
  chooser.addEventListener("click", ({ target }) => {
    if (!target.value) return;
    own = target.value;
    saved.set("edition", own);
    input.focus();
  });
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, ({ target }) => input.parentNode.contains(target) || setOpen(false));
  }
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !panel.hidden) {
      setOpen(false);
      input.blur();
    } else if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.closest("input, textarea, select")) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });
  if (document.activeElement === input) setOpen(true);
});
