// Picks the rule names out of a pasted list. A name must fill its piece: "Force Commander" is not Force.
(() => {
  "use strict";
  const { names } = rulekb;
  const KINDS = ["name", "alias", "former", "short", "section"];
  // Ever finer ways to cut a piece that is no name as a whole.
  const CUTS = [
    /[;\t•|]|\.\s|,(?![^(]*\))(?!\d{3}\b)/,
    /:|\s[-–—]\s/,
    /[()[\],]/,
    /\s(?:with|and|&)\s|\//i,
    /(?:^|\s)(?:[\d+-]\S*(?:\s+|$)){2,}/,
  ];
  const NOISE = /^[\s*+#>=•·.-]*(?:\d+\s*x\s+|\d+[.)]\s+|\d+\s+(?=\p{L}))?|[\s.:*+=]+$(?<!\d\++)/giu;
  const VALUE = /^(.*?\S)\s*(?:\(([^()]*)\)|\s([+-]?\d\S*|[dD]\d\S*))$/;

  function patternsOf({ headings, closingNouns, costs }) {
    return {
      heading: new RegExp(`^${headings}$`, "i"),
      withClosingNoun: new RegExp(`^(.*) ${closingNouns}$`, "i"),
      cost: new RegExp(String.raw`\s*[[(]?\d[\d,]*\s*${costs}[\])]?`, "gi"),
    };
  }

  let known;
  let patterns;

  function lookUp(index) {
    const known = new Map();
    const add = (folded, key, rank) => known.set(folded, [...(known.get(folded) || []), { ...key, rank }]);
    for (const key of index.keys) {
      add(key.folded, key, KINDS.indexOf(key.kind));
      // "Heavy 2" means Heavy Weapons, where no rule is called Heavy.
      const short = key.kind === "name" && key.text.match(patterns.withClosingNoun);
      if (short) add(names.fold(short[1]), key, KINDS.length);
    }
    return known;
  }

  // Names with nothing between them, if they use up every word.
  function namesInARow(words) {
    for (let count = words.length > 12 ? 0 : words.length; count > 0; count--) {
      const text = words.slice(0, count).join(" ");
      const keys = known.get(names.fold(text));
      const rest = keys && (count === words.length ? [] : namesInARow(words.slice(count)));
      if (rest) return [{ text, keys }, ...rest];
    }
    return null;
  }

  function read(piece, depth) {
    const text = piece.replace(patterns.cost, "").replace(NOISE, "").trim();
    if (!/\p{L}/u.test(text) || patterns.heading.test(text)) return [];
    const [, name, bracket, number] = text.match(VALUE) || [];
    const whole = known.get(names.fold(text));
    const bracketHoldsRules = bracket && bracket.split(",").some((part) => known.has(names.fold(part)));
    const keys = whole || (name && known.get(names.fold(name)));
    if (keys) {
      const partOfName = whole && !/\d/.test(bracket || "");
      return [{ text, keys, value: partOfName ? null : bracket || number }];
    }
    if (depth === CUTS.length) return namesInARow(text.split(/\s+/)) || [{ text }];
    const pieces = text.split(CUTS[depth]).flatMap((part) => read(part, depth + 1));
    return depth < 1 || bracketHoldsRules || pieces.some((part) => part.keys) ? pieces : [{ text }];
  }

  // Each piece has its `text`; a recognised one also has the `keys` that it matches, in any edition, and its `value`.
  rulekb.readArmyList = (index, list) => {
    patterns ??= patternsOf(index.vocabulary);
    known ??= lookUp(index);
    return list.split("\n").flatMap((line) => read(line, 0));
  };
})();
