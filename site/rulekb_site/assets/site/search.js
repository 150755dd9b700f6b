// The search box: names first, then the full text.
rulekb.ready(() => {
  "use strict";
  const { element, names, playing, root, textSearch } = rulekb;
  const { RANK, matches, byNumber } = rulekb.nameSearch;
  const MOST_NAMES = 20;
  const MOST_TEXTS = 20;
  // Names that only nearly fit leave room for the texts that have the very words.
  const MOST_NEAR_NAMES_ABOVE_TEXTS = 2;
  // Among more matches than this, a name that was only begun does not bring its counterparts too.
  const FEW_MATCHES = 8;
  // A section or a model's bare stat line that has the very name comes after the entries whose names start with it.
  const PART_HANDICAP = 1.5;
  const NAMES_PAINT_IN = 60;
  const input = document.getElementById("_search");
  const list = element("div", { id: "_results", role: "listbox", "aria-label": "Results" });
  const status = element("p.rk-quiet", { role: "status" });
  const panel = element("div.rk-results", { hidden: "" }, list, status);
  let chooser;
  let active = 0;
  let latest = 0;
  let resultCount = 0;
  let searching = Promise.resolve();
  input.parentNode.append(panel);
  input.setAttribute("aria-controls", list.id);

  let editions = [];
  const played = () => editions.find(({ id }) => id === (playing.edition() || rulekb.settings.edition));
  const isOwn = (rule) => !!played()?.has(rule);
  // A rule and its copy in an edition that inherits it are one result.
  const isRepeat = (rule) => (rule.original ? !isOwn(rule) : played()?.inForce(rule)?.original === rule);

  function byName(index, query) {
    const numbered = byNumber(index.numbers, query).filter(({ rule }) => !isRepeat(rule)).sort((a, b) => a.rank - b.rank || isOwn(b.rule) - isOwn(a.rule) || b.rule.edition.number - a.rule.edition.number);
    if (numbered.length) return numbered.slice(0, MOST_NAMES);
    const direct = matches([...index.factions, ...index.keys], query);
    const matched = new Set(direct.map(({ rule }) => rule));
    // An old name leads on to what the rule is called in other editions.
    const onward = direct
      .filter(({ rank, kind }) => kind !== "section" && rank !== RANK.word && (rank !== RANK.prefix || direct.length < FEW_MATCHES))
      .flatMap((match) => match.rule.counterparts.map((number) => ({ ...match, rule: index.rules[number], from: match.rule })))
      .filter(({ rule }) => !matched.has(rule) || isOwn(rule));
    const order = ({ rank, kind, rule, from, text }) =>
      [rank + (kind === "section" || rule.isModel ? PART_HANDICAP : 0), !isOwn(rule), !!from, kind !== "name", !!rule.isVariant, text.length, -rule.edition.number];
    const sorted = [...direct, ...onward].filter(({ rule }) => !isRepeat(rule)).map((match) => [order(match), match]);
    sorted.sort(([a], [b]) => a.map((value, position) => value - b[position]).find(Boolean) || 0);
    const best = new Map();
    for (const [, match] of sorted) if (!best.has(match.rule) && best.size < MOST_NAMES) best.set(match.rule, match);
    return [...best.values()];
  }

  function nameResult({ rule, from, kind, text, anchor }) {
    if (from) return result(rule, rule.title, `${from.title} in ${from.edition.badge} leads here`);
    if (kind === "number") return result(rule, anchor ? text : `${text} ${rule.title}`, anchor && `In ${rule.title}`, anchor);
    if (kind === "section") return result(rule, text, `Part of ${rule.title}`, anchor);
    return result(rule, rule.title, { alias: `Also called ${text}`, former: `Formerly ${text}` }[kind]);
  }

  function result(rule, title, detail, anchor) {
    const href = root + rule.url + (anchor ? `#${anchor}` : "");
    const label = rule.kind === "rule" ? !/^\d/.test(title) && rule.inBook : rule.kind;
    const kind = label && element("span.rk-kind", {}, label);
    const attributes = { href, role: "option", tabindex: -1, id: `_result-${++resultCount}` };
    return element("a.rk-result", attributes, element("strong", {}, title), kind, names.badge(rule.edition), detail && element("span.rk-quiet", {}, detail));
  }

  async function showNames() {
    const turn = ++latest;
    const query = input.value.trim();
    let index;
    try {
      status.textContent = query && !chooser ? "Searching…" : "";
      index = await names.index();
    } catch (error) {
      status.textContent = rulekb.excuse(error);
    }
    // Several words are often a rule's text, so the texts are sent for while the names are looked through.
    if (index && query.includes(" ")) {
      textSearch.load(index);
      await new Promise((resolve) => setTimeout(resolve));
    }
    if (turn !== latest || !index) return;
    editions = index.editions;
    chooser ??= playing.chooser(index.editions);
    if (index.editions.length > 1 && !chooser.parentNode) panel.prepend(chooser);
    const found = byName(index, query.replace(/^["“„«](.*?)["“”»]?$/, "$1"));
    status.textContent = query && !found.length ? "Searching…" : "";
    list.replaceChildren(...found.map(nameResult));
    select(0);
    const rest = showTexts(index, query, found, turn);
    if (!found.length) await rest;
  }

  async function showTexts(index, query, found, turn) {
    list.setAttribute("aria-busy", true);
    if (found.length) await new Promise((resolve) => setTimeout(resolve, NAMES_PAINT_IN));
    if (turn !== latest) return;
    const { hits, failure } = await textSearch.find(index, query);
    if (turn !== latest) return;
    const named = new Set(found.map(({ rule }) => rule));
    const others = hits.filter((hit) => !named.has(hit.rule) && !isRepeat(hit.rule));
    others.sort((a, b) => b.isPhrase - a.isPhrase || isOwn(b.rule) - isOwn(a.rule) || b.rule.edition.number - a.rule.edition.number);
    const sure = found.filter(({ rank }) => rank < RANK.typo).length;
    const firstBelow = list.children[Math.max(sure, MOST_NEAR_NAMES_ABOVE_TEXTS)] ?? null;
    for (const hit of others.slice(0, MOST_TEXTS)) {
      list.insertBefore(result(hit.rule, hit.rule.title, textSearch.snippet(hit)), hit.isPhrase ? firstBelow : null);
    }
    select(active);
    status.textContent = summary(index, query, others.length - MOST_TEXTS, failure);
    list.removeAttribute("aria-busy");
  }

  function summary(index, query, more, failure) {
    if (failure) return `Some rule texts were not searched. ${rulekb.excuse(failure)}`;
    if (more > 0) return `${more} more rules have these words. Add a word to narrow them down.`;
    return query && !list.children.length ? `No rule matches “${query}”.${index.hasIntroductions ? " The introductions are not searched." : ""}` : "";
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

  // The query stays with the page that it was typed on, so that Back returns to the results.
  function leaveForResult() {
    history.replaceState({ ...history.state, query: input.value }, "");
    setOpen(false);
  }

  function returnToResults() {
    // The page for an address that is not there sends its query in "?q=".
    const query = history.state?.query ?? new URLSearchParams(location.search).get("q");
    if (!query) return;
    input.value = query;
    history.replaceState({ ...history.state, query: "" }, "");
    setOpen(true);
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
  list.addEventListener("click", ({ target }) => {
    // A result on this very page is no new page to come back from.
    if (target.closest("a")?.pathname === location.pathname) setOpen(false);
    else leaveForResult();
  });
  addEventListener("pageshow", returnToResults);
  // The names are made ready while the reader reads, and any trouble is reported once they are needed.
  addEventListener("load", () => setTimeout(() => names.index().catch(rulekb.excuse), NAMES_PAINT_IN));
  playing.onChange(() => panel.hidden || setOpen(true));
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
