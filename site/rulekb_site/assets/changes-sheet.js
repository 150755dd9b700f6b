// "What changes for my army": its units' points, its stats and its rules, in another edition.
rulekb.changesSheet = (() => {
  "use strict";
  const { element, names } = rulekb;
  const { aside, banner, card, columns } = rulekb.sheetParts;
  // The order of the cards.
  const [HAS_VALUES, DIFFERS, SAME, DEBATABLE] = [0, 1, 2, 3];

  function weight(pair) {
    if (pair.debatable && !pair.falseFriend) return DEBATABLE;
    if (pair.values) return HAS_VALUES;
    return pair.url ? DIFFERS : SAME;
  }

  function valueRow([first, second, field, before, after], backwards) {
    const [old, fresh] = backwards ? [second, first] : [first, second];
    const value = element(
      "span.rk-value", {},
      old ? element("del", {}, old) : element("i", {}, "new"),
      old && fresh && element("span.rk-arrow", { role: "img", "aria-label": "becomes" }, "→"),
      fresh ? element("ins", {}, fresh) : element("i", {}, "gone"),
    );
    const quoted = (before || after) && element("q", {}, before, element("b", {}, second || first), after);
    return element("li", {}, field && element("span.rk-subject", {}, field), value, quoted);
  }

  // The price of an option that the army has not taken is no news to it. An option may be "Weapon (Model)".
  const concerns = (army) => ([, , , , , option]) => !option || [option, option.replace(/ \(.*/, "")].some((name) => army.options.has(names.fold(name)));

  async function pairCard(index, army, pair, [old, fresh], backwards) {
    const values = (pair.values ?? []).filter(concerns(army));
    const text = await index.text(fresh);
    const showsText = weight(pair) < DEBATABLE && (pair.url || text.hasStats);
    const note = pair.falseFriend ? banner("Same name, different rule.", new Set([pair.note || ""])) : pair.note && element("p.rk-note", {}, pair.note);
    const written = army.entries.get(old);
    const body = rulekb.ruleText(text.html);
    // A unit's lists are of its smallest size, and the army's own entries have cards of their own.
    if (fresh.kind === "unit") body.querySelectorAll(".rk-wide").forEach((cell) => cell.remove());
    return card(
      pair.url || fresh.url,
      names.fold(old.title) === names.fold(fresh.title) ? fresh.title : `${old.title} → ${fresh.title}`,
      element(`span.rk-status.rk-${pair.status}`, {}, pair.status + (pair.debatable ? ", debatable" : "")),
      written.size > 0 && element("p", {}, aside([`In your list: ${[...written].join(", ")}`])),
      note,
      values.length > 0 && element("ul.rk-values", {}, values.map((value) => valueRow(value, backwards))),
      (pair.indirect ?? []).map((path) => element("p.rk-note", {}, `Changed indirectly: ${path}.`)),
      showsText && body,
    );
  }

  return async (index, from, to, army) => {
    // Each pair of editions is stored once, and read backwards for the other direction.
    const backwards = from.number > to.number;
    const { pairs, complete } = await rulekb.load(`changes-${Math.min(from.number, to.number)}-${Math.max(from.number, to.number)}`);
    const sides = (pair) => (backwards ? [pair.new, pair.old] : [pair.old, pair.new]).map((number) => index.rules[number]);
    const isUnit = (pair) => sides(pair)[0].kind === "unit";
    const own = pairs.filter((pair) => army.entries.has(sides(pair)[0]));
    own.sort((a, b) => isUnit(b) - isUnit(a) || weight(a) - weight(b) || !!b.falseFriend - !!a.falseFriend);
    const cards = await Promise.all(own.map((pair) => pairCard(index, army, pair, sides(pair), backwards)));
    const paired = new Set(own.filter((pair) => weight(pair) < DEBATABLE).map((pair) => sides(pair)[0]));
    const gone = [...army.entries].filter(([rule]) => !paired.has(rule)).map(([rule, written]) => `${written.size ? rule.name : rule.title} ${[...written].join(", ")}`.trim());
    const lead = complete[backwards ? 0 : 1] ? `Not in ${to.title}:` : `Not in these sources for ${to.title}:`;
    const basis = own.some(isUnit) && element("p.rk-legend", {}, "A unit’s points are those of its smallest size, without options.");
    return [columns(cards), basis, banner(lead, new Set(gone))];
  };
})();
