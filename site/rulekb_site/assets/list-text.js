// The shape of a pasted list: its headings, and its lines, nested and cut at their separators. No name is known here.
rulekb.listText = (() => {
  "use strict";
  const HEADING = /^\s*(?:#|\+\+|\+\s*$|\+ .*\+\s*$|\+ [A-Z ]+:|[=_*-]{3}|(?:--|==).*(?:--|==)\s*$)/;
  const FOOTER = /^\W*(?:(?:created|exported|generated|made) (?:with|by)\b|https?:\/\/\S+\s*$|(?:app|data) version\b|end of roster\b)/i;
  // An app's sorting of a unit, which cites nothing.
  const CATEGORIES = /^categor(?:y|ies):/i;
  const INDENT = /^(?:[\s•◦·▪*+>-]|\.(?=[\s.]))*/;
  const FIGURES = /^(.*?)\s*\{(.*:.*)\}$/;
  const COUNT = /^(?:\d+\s*[x×]\s+|\d+[.)]\s+|\d+\s+(?:with\s+)?(?=\p{L}))+/u;
  const END = /(?:\s+[x×]\s*\d+|[\s.:*=]+)$/;
  const BRACKETS = /\([^()]*\)|\[[^[\]]*\]/g;
  const SEPARATOR = /[;\t•|]|\.\s|:|,(?!\d{3}\b)/g;

  // A name without its count or its number in a list.
  const bare = (text) => text.trim().replace(COUNT, "").replace(END, "");

  // Each piece has the separator that follows it. One inside brackets cuts nothing.
  function piecesOf(text) {
    const masked = text.replace(BRACKETS, (bracket) => "_".repeat(bracket.length));
    const pieces = [];
    let start = 0;
    for (const { 0: separator, index } of [...masked.matchAll(SEPARATOR), { 0: "", index: text.length }]) {
      pieces.push({ text: text.slice(start, index), separator });
      start = index + separator.length;
    }
    return pieces.filter((piece) => /[\p{L}\p{N}]/u.test(piece.text));
  }

  function costPattern({ costs }) {
    const cost = String.raw`[+-]?(\d[\d,.]*)\s*${costs}(?:\(s\))?(?!\p{L})`;
    const inBrackets = [String.raw`\[[^[\]]*?${cost}[^[\]]*\]`, String.raw`\([^()]*?${cost}[^()]*\)`, String.raw`\[[+-]?\d[^[\]]*\p{L}[^[\]]*\]`];
    return new RegExp(String.raw`\s*(?:${inBrackets.join("|")}|(?:[-–]\s)?${cost})`, "giu");
  }

  function lineOf(raw, costs) {
    const [indent] = raw.match(INDENT);
    const text = raw.slice(indent.length).trim();
    const line = { depth: indent.replaceAll("\t", "    ").length, pieces: [], lines: [] };
    const [, name, cells] = text.match(FIGURES) || [];
    if (cells) return { ...line, figures: { name, cells: cells.split(";").map((cell) => cell.split(/:(.*)/, 2).map((part) => part.trim())) } };
    const [cost] = text.matchAll(costs);
    const points = cost?.slice(1).find(Boolean);
    return { ...line, points, hasCost: !!cost, pieces: CATEGORIES.test(text) ? [] : piecesOf(text.replace(costs, "")) };
  }

  // A line that `follows` has no gap or heading above it.
  function read(text, vocabulary) {
    const costs = costPattern(vocabulary);
    const isTitle = (raw, position) => !position && / - .* - [[(]\d/.test(raw);
    const [headings, open] = [[], [{ depth: -1, lines: [] }]];
    let follows = false;
    text.replace(/^\s*\n/, "").split(/\r?\n|\r/).forEach((raw, position) => {
      const isHeading = HEADING.test(raw) || isTitle(raw, position);
      const isContent = raw.trim() !== "" && !isHeading && !FOOTER.test(raw);
      if (isHeading) {
        headings.push(raw);
        open.length = 1;
      }
      if (isContent) {
        const line = { ...lineOf(raw.replaceAll("\u00a0", " "), costs), follows };
        while (open.at(-1).depth >= line.depth) open.pop();
        open.at(-1).lines.push(line);
        open.push(line);
      }
      follows = isContent;
    });
    return { headings, lines: open[0].lines };
  }

  return { read, bare };
})();
