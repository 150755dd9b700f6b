// The handout: the rules of a pasted list on one sheet, or what changes for it in another edition.
rulekb.ready(() => {
  "use strict";
  const form = document.getElementById("_handout");
  if (!form) return;
  const { element, names, root } = rulekb;
  const sheet = document.getElementById("_sheet");
  const FIELDS = ["edition", "to", "cited", "list"];
  let latest = 0;

  // The edition's rules that the list names, and a line for every piece that led to none.
  function choose(index, edition) {
    const chosen = new Map();
    const unknown = new Set();
    for (const { text, keys = [], value } of rulekb.readArmyList(index, form.elements.list.value)) {
      const own = keys.filter((key) => key.rule.edition === edition);
      const closest = own.filter((key) => key.rank === Math.min(...own.map(({ rank }) => rank)));
      // Of the versions that units have of one name, the list cannot say which it means.
      const best = closest.filter((key) => !key.rule.isVariant);
      // An old name leads on to its successor. A later rule did not exist yet, so nothing stands in for it.
      const onward = keys.filter((key) => key.rule.edition.number < edition.number).flatMap((key) => key.rule.counterparts.map((n) => index.rules[n])).filter((rule) => rule.edition === edition);
      const rules = best.length ? best.map((key) => key.rule) : onward;
      for (const rule of rules) {
        if (!chosen.has(rule)) chosen.set(rule, new Set());
        if (!best.length) chosen.get(rule).add(`in place of ${text}`);
        else if (value || best[0].kind !== "name") chosen.get(rule).add(text);
      }
      if (!rules.length) unknown.add(text + hint(index, text, keys, edition));
    }
    return { chosen, unknown };
  }

  function hint(index, text, keys, edition) {
    if (keys.length) return ` (only in ${[...new Set(keys.map((key) => key.rule.edition.badge))].join(", ")})`;
    const isClose = ({ rank, folded }) => rank !== names.RANK.word && Math.abs(folded.length - names.fold(text).length) < 3;
    const near = names.matches(index.keys, text).find((match) => match.rule.edition === edition && isClose(match));
    return near ? ` (${near.rule.title}?)` : "";
  }

  const banner = (lead, items) => items.size > 0 && element("p.rk-banner", {}, element("strong", {}, lead), ` ${[...items].join("; ")}`);
  const columns = (cards) => element("div.rk-sheet__rules", {}, cards);

  function card(url, title, asides, ...body) {
    const heading = element("h3", {}, element("a", { href: root + url }, title), " ", asides);
    return element("section.rk-sheet__rule", {}, heading, body);
  }

  async function rulesSheet(index, edition, chosen) {
    const cited = new Set();
    const missing = new Set();
    const show = async (rule) => {
      const text = await index.text(rule);
      if (chosen.has(rule)) {
        text.cites.forEach((other) => chosen.has(other) || cited.add(other));
        text.missing.forEach((name) => missing.add(name));
      }
      const others = text.conflicts.map((html) => [element("p.rk-banner", {}, "The sources also give this other text:"), rulekb.ruleText(html)]);
      const asTyped = element("span.rk-quiet", {}, [...(chosen.get(rule) || [])].join(", "));
      const body = rulekb.ruleText(text.html);
      // A rule that is only cited gives its main text, and names the rest.
      const extras = chosen.has(rule) || body.firstChild?.dataset.section ? [] : [...body.querySelectorAll("[data-section]")];
      extras.forEach((section) => section.remove());
      const more = extras.length > 0 && element("p.rk-quiet", {}, `Also on its page: ${extras.map((section) => section.firstChild.textContent).join("; ")}.`);
      return card(rule.url, rule.title, asTyped, body, more, ...others);
    };
    const inOrder = (rules) => Promise.all([...rules].sort((a, b) => a.number - b.number).map(show));
    const main = await inOrder(chosen.keys());
    const more = form.elements.cited.value ? [] : await inOrder(cited);
    const marked = edition.marked && [...main, ...more].some((node) => node.querySelector("mark"));
    return [
      columns(main),
      more.length > 0 && [element("h2.rk-label", {}, "Rules that these cite"), columns(more)],
      banner("Cited, but not in these sources:", missing),
      marked && element("p.rk-legend", {}, element("mark", {}, "Marked text"), ` ${edition.marked}`),
    ];
  }

  function valueRow([first, second, before, after], backwards) {
    const [old, fresh] = backwards ? [second, first] : [first, second];
    const value = element(
      "span.rk-value", {},
      old ? element("del", {}, old) : element("i", {}, "new"),
      old && fresh && element("span.rk-arrow", { role: "img", "aria-label": "becomes" }, "→"),
      fresh ? element("ins", {}, fresh) : element("i", {}, "gone"),
    );
    return element("li", {}, value, element("q", {}, before, element("b", {}, second || first), after));
  }

  async function changesSheet(index, from, to, chosen) {
    // Each pair of editions is stored once, and read backwards for the other direction.
    const backwards = from.number > to.number;
    const { pairs, complete } = await rulekb.load(`changes-${Math.min(from.number, to.number)}-${Math.max(from.number, to.number)}`);
    const [near, far] = backwards ? ["new", "old"] : ["old", "new"];
    const own = pairs.filter((pair) => chosen.has(index.rules[pair[near]]));
    const weight = (pair) => (pair.debatable && !pair.falseFriend ? 3 : pair.values ? 0 : pair.url ? 1 : 2);
    const cards = await Promise.all(own.sort((a, b) => weight(a) - weight(b) || !!b.falseFriend - !!a.falseFriend).map(async (pair) => {
      const [old, fresh] = [index.rules[pair[near]], index.rules[pair[far]]];
      const renamed = names.fold(old.title) !== names.fold(fresh.title);
      return card(
        pair.url || fresh.url, renamed ? `${old.title} → ${fresh.title}` : fresh.title,
        element(`span.rk-status.rk-${pair.status}`, {}, pair.status + (pair.debatable ? ", debatable" : "")),
        pair.falseFriend ? banner("Same name, different rule.", new Set([pair.note || ""])) : pair.note && element("p.rk-note", {}, pair.note),
        pair.values && element("ul.rk-values", {}, pair.values.map((value) => valueRow(value, backwards))),
        (pair.indirect || []).map((path) => element("p.rk-note", {}, `Changed indirectly: ${path}.`)),
        pair.url && weight(pair) < 3 && rulekb.ruleText((await index.text(fresh)).html),
      );
    }));
    const paired = new Set(own.filter((pair) => weight(pair) < 3).map((pair) => index.rules[pair[near]]));
    const gone = new Set([...chosen.keys()].filter((rule) => !paired.has(rule)).map((rule) => rule.title));
    return [banner(complete[backwards ? 0 : 1] ? `Not in ${to.title}:` : `Not in these sources for ${to.title}:`, gone), columns(cards)];
  }

  async function render() {
    const turn = ++latest;
    let parts = [];
    try {
      if (form.elements.list.value.trim()) {
        const index = await names.index();
        const [edition, other] = ["edition", "to"].map((field) => index.editions.find(({ id }) => id === form.elements[field].value));
        const to = other !== edition && other;
        const { chosen, unknown } = choose(index, edition);
        parts = [
          element("h2", {}, sheet.dataset.title, names.badge(edition), to && ["to", names.badge(to)]),
          banner("Not recognised:", unknown),
          await (to ? changesSheet(index, edition, to, chosen) : rulesSheet(index, edition, chosen)),
        ];
      }
    } catch {
      parts = [element("p.rk-banner", {}, rulekb.UNAVAILABLE)];
    }
    if (turn === latest) sheet.replaceChildren(...parts.flat(3).filter(Boolean));
  }

  function fromAddress() {
    const given = new URLSearchParams(location.hash.slice(1));
    const defaults = { edition: rulekb.saved.get("edition"), to: "", cited: "", list: "" };
    for (const field of FIELDS) {
      const control = form.elements[field];
      const value = given.get(field) ?? defaults[field];
      if (!control.options || [...control.options].some((option) => option.value === value)) control.value = value;
    }
    // Whoever opens a shared link wants the sheet, not the form.
    render().then(() => given.has("list") && sheet.scrollIntoView());
  }

  form.addEventListener("input", () => {
    const filled = FIELDS.map((field) => [field, form.elements[field].value]).filter(([, value]) => value);
    history.replaceState(null, "", `#${new URLSearchParams(filled)}`);
    render();
  });
  form.elements.print.addEventListener("click", () => print());
  form.elements.share.addEventListener("click", async () => {
    const label = form.elements.share.querySelector("span");
    const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
    label.textContent = copied ? "Link copied" : "Copy it from the address bar";
  });
  addEventListener("hashchange", fromAddress);
  fromAddress();
});
