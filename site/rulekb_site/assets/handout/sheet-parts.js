// The pieces that both kinds of sheet are made of.
rulekb.sheetParts = (() => {
  "use strict";
  const { element, root } = rulekb;

  const separated = (items, separator) => items.flatMap((item, position) => (position ? [separator, item] : [item]));
  const link = (rule, words) => element("a.rk-ref", { href: root + rule.url }, words);
  const banner = (lead, items) => items.size > 0 && element("p.rk-banner", {}, element("strong", {}, lead), ` ${[...items].join("; ")}`);
  const columns = (cards) => cards.length > 0 && element("div.rk-sheet__rules", {}, cards);
  const aside = (words) => element("span.rk-quiet", {}, [...words].join(", "));

  function card(url, title, asides, ...body) {
    const heading = element("h3", {}, element("a", { href: root + url }, title), " ", asides);
    return element("section.rk-sheet__rule", {}, heading, body);
  }

  function statRow({ rule, name, cells }, columnNames) {
    const contentOf = (cell) => cell && [cell.nodes.map((node) => node.cloneNode?.(true) ?? node), cell.isUnsure && "†"];
    const cellFor = (column) => contentOf(cells.find((cell) => cell.name === column.name));
    const tagFor = (column) => (column.isWide ? ["td", { "data-label": column.name }] : ["td", {}]);
    return element("tr", {}, element("th", { scope: "row" }, link(rule, name)), columnNames.map((column) => element(...tagFor(column), cellFor(column))));
  }

  // A table for each kind. A column is wide if any line needs it to be.
  function statTables(lines) {
    return [...new Set(lines.map((line) => line.rule.kind))].map((kind) => {
      const own = lines.filter((line) => line.rule.kind === kind);
      const cells = own.flatMap((line) => line.cells);
      const named = [...new Set(cells.map((cell) => cell.name))].map((name) => ({ name, isWide: cells.some((cell) => cell.name === name && cell.isWide) }));
      const ordered = named.sort((a, b) => a.isWide - b.isWide);
      const heads = ordered.map(({ name, isWide }) => element(isWide ? "th.rk-wide" : "th", { scope: "col" }, name));
      const head = element("thead", {}, element("tr", {}, element("th", { scope: "col" }, kind[0].toUpperCase() + kind.slice(1)), heads));
      const style = `--columns:${ordered.filter(({ isWide }) => !isWide).map(({ name }) => `${Math.min(Math.max(name.length, 2), 6) + 1}fr`).join(" ") || "1fr"}`;
      return element("table.rk-stats", { style }, head, element("tbody", {}, own.map((line) => statRow(line, ordered))));
    });
  }

  // A piece of the list that led to nothing, with what it may have meant.
  function leftPiece({ text, near }, edition) {
    const nameOf = (rule) => [link(rule, rule.title), !edition.has(rule) && ` (only in ${rule.edition.badge})`];
    const found = near?.() ?? [];
    return [text, found.length > 0 && element("span.rk-quiet", {}, " Perhaps ", separated(found.map(nameOf), ", "))];
  }

  return { leftPiece, separated, link, banner, columns, aside, card, statTables };
})();
