// Follows a pasted list through an edition's data: which units it has, what each has chosen, and what is left over.
rulekb.readArmy = (() => {
  "use strict";
  const { ArmyTree, ListNames, listText, names } = rulekb;
  // A name may hold commas and colons, and so be several pieces.
  const MOST_PIECES_IN_A_NAME = 5;
  const LAST_BRACKET = /\s*\((?:[^()]|\([^()]*\))*\)$/;
  const editions = new Map();

  // One thing that the list takes. `named` are the entries that the list itself gives it.
  const selection = (option, unit) => ({ option, unit, parts: [], named: [], figures: [] });

  class Reader {
    constructor(index, tree, listNames) {
      Object.assign(this, { tree, listNames, index });
      this.isHeading = new RegExp(`^(?:\\w+ )?${index.vocabulary.headings}$`, "i");
      this.isRuleHeading = new RegExp(`^(?:unit )?${index.vocabulary.ruleHeadings}$`, "i");
      this.kinds = new Set(index.rules.map((rule) => rule.kind).filter((kind, position, all) => kind !== all[position - 1]).map(names.fold));
    }

    // Each run of pieces from the first on that could be one name, the longest first.
    *runs(pieces) {
      for (let count = Math.min(pieces.length, MOST_PIECES_IN_A_NAME); count > 0; count--) {
        const joined = pieces.slice(0, count).map((piece, position) => piece.text + (position < count - 1 ? piece.separator : "")).join("");
        const text = listText.bare(joined);
        yield { text, key: names.fold(text), opens: pieces[count - 1].separator === ":", rest: pieces.slice(count) };
      }
    }

    // The offers that a line starts with, perhaps after a label such as "Char1:".
    offersFor(pieces) {
      const starts = pieces[0]?.separator === ":" && !this.isRuleHeading.test(pieces[0].text.trim()) ? [pieces, pieces.slice(1)] : [pieces];
      for (const run of starts.flatMap((start) => [...this.runs(start)])) {
        if (this.tree.offers.has(run.key)) return { ...run, offers: this.tree.offers.get(run.key) };
      }
      return null;
    }

    // Factions share names. The right unit is the one that has the options listed, in the faction of the others.
    best(line, { offers, rest }, votes) {
      const tries = offers.map(({ faction, option }) => {
        const top = { ...selection(this.tree.unfolded(option), option.unit), points: line.points, left: [], found: 0 };
        this.take(rest, line.lines, [top]);
        return { top, order: [top.found, votes.get(faction) ?? 0, Number(!!option.unit), Number(!option.unit?.isVariant)] };
      });
      const compare = (a, b) => b.order.map((value, position) => value - a.order[position]).find(Boolean) || 0;
      const [first, ...others] = tries.sort(compare);
      const isAsLikely = (other) => other.top.unit !== first.top.unit && other.order.slice(0, 3).join() === first.order.slice(0, 3).join();
      return Object.assign(first.top, { isUnsure: others.some(isAsLikely) });
    }

    // `path` leads from the top of the list to what these pieces belong to.
    take(pieces, lines, path) {
      let [rest, inner, first, isListOfRules] = [pieces, path, null, false];
      while (rest.length) {
        const label = rest[0].separator === ":" && rest[0].text.trim();
        if (label && this.isRuleHeading.test(label)) {
          [rest, isListOfRules, path[0].statesRules] = [rest.slice(1), true, true];
          continue;
        }
        const step = this.takeOne(rest, inner, isListOfRules);
        if (step.part && rest === pieces) first = step.part;
        if (step.part && step.opens) inner = [...inner, step.part];
        rest = step.rest;
      }
      for (const line of lines) {
        if (line.figures) (first ?? path.at(-1)).figures.push(line.figures);
        else this.take(line.pieces, line.lines, first ? [...path, first] : path);
      }
    }

    takeOne(pieces, path, isListOfRules) {
      const runs = [...this.runs(pieces)];
      const single = runs.at(-1);
      // Apps add to a name in brackets: "Sergeant (Carapace Armour)".
      const unbracketed = { ...single, key: names.fold(single.text.replace(LAST_BRACKET, "")) };
      for (const run of [...runs, unbracketed]) {
        const step = this.inUnit(run, path, isListOfRules) ?? (run !== unbracketed && this.outside(run, path, isListOfRules));
        if (step) return step;
      }
      const isLabel = this.isHeading.test(single.text) || this.tree.headings.has(single.key) || (single.opens && this.kinds.has(single.key));
      if (!isLabel && /\p{L}/u.test(single.text)) this.name(this.listNames.parts(single.text, isListOfRules), path);
      return single;
    }

    inUnit(run, path, isListOfRules) {
      for (const parent of path.filter(({ option }) => option).reverse()) {
        const within = this.tree.within(parent.option);
        const options = isListOfRules ? [] : (within.options.get(run.key) ?? []);
        const option = options.find(({ sort }) => sort !== "group");
        const [held] = within.held.get(run.key) ?? [];
        if (!options.length && !held) continue;
        path[0].found += 1;
        if (option) return { ...run, part: this.add(option, parent) };
        if (held && !(options.length && run.opens)) path.at(-1).named.push({ rule: held.rule, name: run.text });
        return run;
      }
      return null;
    }

    outside(run, path, isListOfRules) {
      const whole = this.listNames.whole(run.text);
      const isOwn = whole?.some(({ keys }) => keys?.some(({ rule }) => rule.edition === this.listNames.edition));
      const upgrade = !isOwn && !isListOfRules && this.tree.anywhere(run.key);
      if (upgrade) return { ...run, part: this.add(upgrade, path.at(-1)) };
      const isLabel = run.opens && (this.isHeading.test(run.text) || this.kinds.has(run.key));
      if (!whole || isLabel) return null;
      this.name(whole, path);
      return run;
    }

    add(option, parent) {
      parent.parts.push(selection(this.tree.unfolded(option), option.unit));
      return parent.parts.at(-1);
    }

    name(found, path) {
      for (const piece of found) {
        const { rules, standsIn } = this.listNames.rulesFor(piece.keys);
        if (!rules.length) path[0].left.push(piece);
        for (const rule of rules) {
          if (this.tree.sheets.has(rule)) path.at(-1).parts.push(selection(this.tree.sheets.get(rule), rule));
          else path.at(-1).named.push({ rule, name: standsIn ? `in place of ${piece.text}` : piece.text });
        }
      }
    }

    // A faction has a vote for each line that it offers, and for being named in a heading.
    votes(starts, headings) {
      const votes = new Map();
      const named = headings.map((heading) => names.plain(heading)).join("\n");
      for (const start of starts.filter(Boolean)) {
        for (const faction of new Set(start.offers.map((offer) => offer.faction))) {
          votes.set(faction, (votes.get(faction) ?? (named.includes(names.plain(faction)) ? starts.length : 0)) + 1);
        }
      }
      return votes;
    }

    read({ lines, headings }) {
      // A line that heads others and names nothing, such as "Troops:", only groups them.
      const isGroup = (line) => !this.offersFor(line.pieces) && line.lines.some((inner) => inner.hasCost && this.offersFor(inner.pieces)?.offers[0].option.unit);
      const ungrouped = (line) => (isGroup(line) ? [{ ...line, lines: [] }, ...line.lines.flatMap(ungrouped)] : [line]);
      const topLines = lines.flatMap(ungrouped);
      const starts = topLines.map((line) => this.offersFor(line.pieces));
      const votes = this.votes(starts, headings);
      const tops = [];
      topLines.forEach((line, position) => {
        const continuesUnit = line.follows && !line.hasCost && tops.at(-1)?.unit;
        if (starts[position]) return tops.push(this.best(line, starts[position], votes));
        if (!continuesUnit) tops.push({ ...selection(), left: [], found: 0 });
        return this.take([], [line], [tops.at(-1)]);
      });
      tops.forEach((top) => this.addImplied(top, top));
      return tops;
    }

    addImplied(chosen, unit) {
      const own = chosen.unit ? chosen : unit;
      const below = (part) => part.parts.flatMap((inner) => [inner, ...below(inner)]);
      // A short list names a model's weapons after its unit.
      const named = new Set([...below(chosen), ...own.parts].map(({ option, unit: rule }) => rule ?? option));
      const implied = chosen.option ? [...this.tree.implied(chosen.option, (option) => named.has(option.unit ?? option))] : [];
      for (const option of implied) if (!option.unit || option.unit !== own.unit) this.add(option, chosen);
      chosen.parts.forEach((part) => this.addImplied(part, own));
    }
  }

  async function readerFor(index, edition) {
    const data = await rulekb.load(`army-${edition.number}`);
    if (!editions.has(edition)) editions.set(edition, new Reader(index, new ArmyTree(index, data), new ListNames(index, edition, data.spellings)));
    return editions.get(edition);
  }

  // `tops` are the list's units and its other choices. `left` are the pieces that led to nothing, with near names.
  return async (index, edition, text) => {
    const reader = await readerFor(index, edition);
    const tops = reader.read(listText.read(text, index.vocabulary));
    const left = new Map(tops.flatMap((top) => top.left).map((piece) => [piece.text, piece]));
    return { tops, left: [...left.values()].map((piece) => ({ ...piece, near: () => reader.listNames.near(piece) })) };
  };
})();
