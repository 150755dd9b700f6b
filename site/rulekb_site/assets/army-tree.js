// An edition's units and their options, from army_data.py, and finding a name among them.
rulekb.ArmyTree = (() => {
  "use strict";
  const { names } = rulekb;
  const [FIXED, DEFAULT, CONDITIONAL] = [1, 2, 3];
  // How authors sort their entries: "IM - Force Commander", "XV: Thousand Sons".
  const SORTING_PREFIX = /^[A-Z\d]{1,5}(?: - |: )/;

  const keyOf = (name) => names.fold(rulekb.listText.bare(name));
  const keysOf = (name) => new Set([keyOf(name), keyOf(name.replace(SORTING_PREFIX, ""))]);

  function add(map, name, value) {
    for (const key of keysOf(name)) map.set(key, [...(map.get(key) || []), value]);
  }

  class ArmyTree {
    constructor(index, data) {
      this.options = [];
      for (const [name, sort, presence, held, children, unit] of data.options) {
        this.options.push({
          name,
          sort: data.sorts[sort],
          isFixed: presence === FIXED,
          isDefault: presence === DEFAULT,
          isConditional: presence === CONDITIONAL,
          held: held.map(([number, given, isConditional, changed]) => ({ rule: index.rules[number], name: given || index.rules[number].title, isConditional, changed })),
          children: children.map((child) => this.options[child]),
          unit: index.rules[unit],
        });
      }
      this.sheets = new Map(data.units.map(([rule, option]) => [index.rules[rule], this.options[option]]));
      this.headings = new Set(data.headings.map(keyOf));
      this.offers = new Map();
      for (const [faction, options] of data.offers) {
        for (const option of options.map((number) => this.options[number])) add(this.offers, option.name, { faction, option });
      }
    }

    // A unit that another may take is only named there.
    unfolded(option) {
      const isOnlyNamed = option.unit && !option.children.length && !option.held.length;
      return isOnlyNamed ? (this.sheets.get(option.unit) ?? option) : option;
    }

    // By name, all that is below an option, the nearest first. What is inside another unit is that unit's.
    within(top) {
      if (!top.within) {
        top.within = { options: new Map(), held: new Map() };
        const queue = new Set([top]);
        for (const option of queue) {
          if (option !== top) add(top.within.options, option.name, option);
          if (option !== top && option.unit) continue;
          for (const held of option.held) for (const name of new Set([held.name, held.rule.name])) add(top.within.held, name, held);
          option.children.forEach((child) => queue.add(child));
        }
      }
      return top.within;
    }

    // Outside any unit, a weapon is known by its name if all the options of that name have the same profiles.
    anywhere(key) {
      if (!this.upgrades) {
        this.upgrades = new Map();
        for (const option of this.options) if (option.sort === "upgrade" && option.held.length) add(this.upgrades, option.name, option);
      }
      const found = this.upgrades.get(key) ?? [];
      const profiles = new Set(found.map((option) => String(option.held.filter(({ rule }) => rule.kind !== "rule").map(({ rule }) => rule.number).sort())));
      return profiles.size === 1 && !profiles.has("") ? found[0] : undefined;
    }

    // What an option has though the list does not say so. A group starts with its default until something in it is named.
    *implied(option, isNamed) {
      const hasChoice = (group) => group.children.some((child) => (child.sort === "group" ? hasChoice(child) : isNamed(child)));
      for (const child of option.children) {
        const isStandard = child.isFixed || (child.isDefault && option.isFixed && !hasChoice(option));
        if (child.sort === "group") yield* child.isConditional ? [] : this.implied(child, isNamed);
        else if (isStandard && !isNamed(child)) yield child;
      }
    }
  }

  return Object.assign(ArmyTree, { keyOf });
})();
