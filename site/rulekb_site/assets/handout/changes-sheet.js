// "What changes for my army": its units' points, its stats and its rules, in another edition.
rulekb.changesSheet = (() => {
  "use strict";
  const { ArmyTree, element, names } = rulekb;
  const { aside, banner, card, columns } = rulekb.sheetParts;
  // The order of the cards.
  const [HAS_VALUES, DIFFERS, SAME, DEBATABLE] = [0, 1, 2, 3];

  function weight(pair) {
    if (pair.debatable && !pair.falseFriend) return DEBATABLE;
    if (pair.values) return HAS_VALUES;
    return pair.url ? DIFFERS : SAME;
  }

  function changeOf([first, second, field, before, after], backwards) {
    const [old, fresh] = backwards ? [second, first] : [first, second];
    return { old, fresh, field, quoted: (before || after) && [before, element("b", {}, second || first), after] };
  }

  // The name in a field's list that only one edition has there.
  function loneName({ old, fresh, field }) {
    const name = field && !(old && fresh) ? old || fresh : "";
    return /\p{L}{2}/u.test(name) ? name : "";
  }

  // What leaves one field and joins another has only moved, though its value may have changed.
  function withMovesJoined(changes) {
    const areTwins = (a, b) => loneName(a) && loneName(b) && names.fold(loneName(a)) === names.fold(loneName(b));
    const twinOf = (change) => changes.find((other) => !other.old !== !change.old && areTwins(change, other));
    return changes.flatMap((change) => {
      const twin = twinOf(change);
      if (!twin) return [change];
      if (!change.old) return [];
      const isSame = names.plain(change.old) === names.plain(twin.fresh);
      return [isSame ? { field: change.old, old: change.field, fresh: twin.field } : { ...twin, old: change.old }];
    });
  }

  // A unit's fields list only some of what it starts with. What they lack is not gone, or new, if its data has it.
  function withStanding(change, [old, fresh], [oldTree, freshTree]) {
    const name = loneName(change);
    if (!name) return change;
    return { ...change, standing: change.old ? freshTree.standing(fresh, name) : oldTree.standing(old, name) };
  }

  function valueRow({ old, fresh, field, quoted, standing }) {
    const isOptional = standing === "optional";
    const value = element(
      "span", {},
      old ? element("del", {}, old) : element("i", {}, isOptional ? "now standard" : "new"),
      old && fresh && "→",
      fresh ? element("ins", {}, fresh) : element("i", {}, isOptional ? "now optional" : "gone"),
    );
    return element("li", {}, field && element("b", {}, field), value, quoted && element("q", {}, quoted));
  }

  // The price of an option that the army has not taken is no news to it. An option may be "Weapon (Model)".
  const concerns = (army) => ([, , , , , option]) => {
    if (!option) return true;
    const withoutModel = option.replace(/ \(.*/, "");
    return [option, withoutModel].some((name) => army.options.has(names.fold(name)));
  };

  async function pairCard(index, army, pair, [old, fresh], backwards) {
    const changes = withMovesJoined((pair.values ?? []).filter(concerns(army)).map((value) => changeOf(value, backwards)));
    const trees = fresh.kind === "unit" && await Promise.all([old, fresh].map(({ edition }) => ArmyTree.of(index, edition)));
    const checked = trees ? changes.map((change) => withStanding(change, [old, fresh], trees)) : changes;
    const values = checked.filter(({ standing }) => standing !== "standard");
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
      values.length > 0 && element("ul.rk-values", {}, values.map(valueRow)),
      (pair.indirect ?? []).map((path) => element("p.rk-note", {}, `Changed indirectly: ${path}.`)),
      showsText && body,
    );
  }

  // Nothing is gone while something comes near it, or has its name. A unit or a line of stats may even live on under a
  // name that shares nothing with its own.
  async function unpairedBanners(index, unpaired, to, isComplete, nearest) {
    const [gone, unmatched] = [new Set(), new Set()];
    for (const [rule, written] of unpaired) {
      const words = `${written.size ? rule.name : rule.title} ${[...written].join(", ")}`.trim();
      const near = (nearest[(rule.original ?? rule).number] ?? []).map((number) => index.rules[number].title).join("; ");
      const hasNamesake = index.keys.some((key) => to.has(key.rule) && key.kind === "name" && key.folded === names.fold(rule.name));
      const mayLiveOn = near || hasNamesake || rule.kind === "unit" || (await index.text(rule)).hasStats;
      (mayLiveOn ? unmatched : gone).add(near ? `${words} (nearest: ${near})` : words);
    }
    return [
      banner(isComplete ? `Not in ${to.title}:` : `Not in these sources for ${to.title}:`, gone),
      banner(`No match found, though ${to.title} may have these in another form:`, unmatched),
    ];
  }

  // What an edition has with these very words: the rule, or its copy.
  function asIn(edition, rule) {
    const original = rule.original ?? rule;
    const own = edition.inForce(original);
    return own && (own.original ?? own) === original ? own : null;
  }

  // Each pair of editions is stored once, and read backwards for the other direction. What is inherited is its base's.
  async function comparison(index, from, to) {
    const ends = from.line().flatMap((a) => to.line().filter((b) => b !== a).map((b) => [a.number, b.number]));
    const files = await Promise.all(ends.map((both) => rulekb.load(`changes-${Math.min(...both)}-${Math.max(...both)}`)));
    const pairs = new Map();
    files.forEach((file, position) => file.pairs.forEach((pair) => {
      const backwards = ends[position][0] > ends[position][1];
      const [old, fresh] = (backwards ? [pair.new, pair.old] : [pair.old, pair.new]).map((number) => index.rules[number]);
      const sides = [asIn(from, old), asIn(to, fresh)];
      if (sides.every(Boolean) && !asIn(to, old)) pairs.set(`${old.number} ${fresh.number}`, { ...pair, sides, backwards });
    }));
    const nearest = Object.assign({}, ...files.map((file) => file.nearest));
    return { pairs: [...pairs.values()], nearest, isComplete: files[0].complete[from.number > to.number ? 0 : 1] };
  }

  return async (index, from, to, army) => {
    const { pairs, isComplete, nearest } = await comparison(index, from, to);
    const sides = (pair) => pair.sides;
    const isUnit = (pair) => sides(pair)[0].kind === "unit";
    const tree = await ArmyTree.of(index, to);
    const successors = (rule) => pairs.filter((pair) => sides(pair)[0] === rule && !pair.debatable && !pair.falseFriend).map((pair) => sides(pair)[1]);
    const later = (rule) => (asIn(to, rule) ? [asIn(to, rule)] : successors(rule));
    // Of a unit or a model that became several, the sheet has the one that this army would take.
    const units = army.units.map(({ chosen }) => rulekb.armyTotal.counterpartOf(chosen.unit, later, tree)).filter(Boolean);
    const taken = new Set([...units, ...units.flatMap((unit) => [...tree.within(tree.sheets.get(unit)).held.values()].flat().map(({ rule }) => rule))]);
    const isAside = ([old, fresh]) => (old.kind === "unit" || old.isModel) && !taken.has(fresh) && later(old).some((other) => taken.has(other));
    const own = pairs.filter((pair) => army.entries.has(sides(pair)[0]) && !isAside(sides(pair)));
    own.sort((a, b) => isUnit(b) - isUnit(a) || weight(a) - weight(b) || !!b.falseFriend - !!a.falseFriend);
    const cards = await Promise.all(own.map((pair) => pairCard(index, army, pair, sides(pair), pair.backwards)));
    const paired = new Set(own.filter((pair) => weight(pair) < DEBATABLE).map((pair) => sides(pair)[0]));
    const unpaired = [...army.entries].filter(([rule]) => !paired.has(rule) && !asIn(to, rule));
    const same = [...army.entries.keys()].some((rule) => asIn(to, rule)) && element("p.rk-legend", {}, "All the rest is the same in both.");
    const basis = own.some(isUnit) && element("p.rk-legend", {}, "A unit’s points are those of its smallest size, without options.");
    return [rulekb.armyTotal.banner(tree, to, army, later), columns(cards), basis, await unpairedBanners(index, unpaired, to, isComplete, nearest), same];
  };
})();
