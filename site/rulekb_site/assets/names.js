// The list of rules, and finding them by name. `fold` mirrors the build's, and also ignores accents and values.
// tests/name_cases.toml holds both to the same cases.
(() => {
  "use strict";
  const VALUE = /\s*[([](?:[^()[\]]*\d[^()[\]]*|[xyn]\+?)?(?:[)\]]|$)/gi;

  const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f'’ʼ]/g, "").toLowerCase();

  // A number keeps its end, so that "Rank 1-2" is not "Rank 12".
  const foldWord = (word) => (/^\p{Nd}+$/u.test(word) ? `${word}.` : singular(word));

  function singular(word) {
    const stem = word.length > 3 ? word.replace(/(?<!s)s$/, "") : word;
    return stem.length > 3 ? stem.replace(/ie$|(?<=\w\wu)se$|(?<=ss|sh|ch|x)e$/, (end) => (end === "ie" ? "y" : "")) : stem;
  }

  const words = (name) =>
    plain(name.replace(/\s+X\+?$/, "")).replace(VALUE, " ").replaceAll("&", " and ").replace(/[−–]/g, "-").match(/[\p{L}\p{N}\p{M}]+|\+|(?<![^\s(])-(?=\d)/gu) || [];
  const fold = (name) => words(name).map(foldWord).join("");

  function key(rule, text, kind, anchor) {
    const parts = words(text);
    return { rule, text, kind, anchor, parts, typed: parts.join(""), folded: parts.map(foldWord).join("") };
  }

  async function build() {
    const data = await rulekb.load("names");
    const editions = data.editions.map((edition, number) => ({ ...edition, number }));
    const keys = [];
    const rules = data.rules.map(([edition, slug, title, counterparts = [], aliases = [], formerly = [], sections = [], kind = 0, name], number) => {
      const rule = { number, title, counterparts, kind: data.kinds[kind], isVariant: slug.split(".").length > (kind ? 2 : 1), edition: editions[edition], url: `${editions[edition].id}/${slug}.html` };
      if (!title.startsWith("Unnamed: ")) keys.push(key(rule, name || title, "name"));
      const unqualified = title.replace(/\s*\(.*/, "");
      if (unqualified && unqualified !== (name || title).replace(VALUE, "")) keys.push(key(rule, unqualified, "short"));
      for (const alias of aliases) keys.push(key(rule, alias, "alias"));
      for (const former of formerly) keys.push(key(rule, former, "former"));
      for (const [heading, anchor] of sections) keys.push(key(rule, heading, "section", anchor));
      return rule;
    });
    const factions = data.factions.map(([edition, title, url], number) => {
      const faction = { number: `faction-${number}`, title, url, kind: "faction", counterparts: [], edition: editions[edition] };
      return key(faction, title, "name");
    });
    const file = (number) => rulekb.load(`text-${number}`);
    return {
      editions, rules, keys, factions, file,
      perFile: data.perFile,
      vocabulary: data.vocabulary,
      async text(rule) {
        const row = (await file(Math.floor(rule.number / data.perFile)))[rule.number % data.perFile];
        const [html, cites = [], missing = [], conflicts = [], parameter] = row;
        return { html, cites: cites.map((number) => rules[number]), missing, conflicts, parameter };
      },
    };
  }

  // Edits from `typed` to `name`, a swap counting as one; Infinity once past `most`.
  function distance(typed, name, most) {
    if (Math.abs(typed.length - name.length) > most) return Infinity;
    let older = [];
    let above = Array.from({ length: name.length + 1 }, (_, j) => j);
    for (let i = 1; i <= typed.length; i++) {
      const row = [i];
      for (let j = 1; j <= name.length; j++) {
        row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (typed[i - 1] !== name[j - 1]));
        if (i > 1 && j > 1 && typed[i - 1] === name[j - 2] && typed[i - 2] === name[j - 1]) row[j] = Math.min(row[j], older[j - 2] + 1);
      }
      if (Math.min(...row) > most) return Infinity;
      [older, above] = [above, row];
    }
    return above[name.length] <= most ? above[name.length] : Infinity;
  }

  // From each of these lengths on, a query may have one more typo.
  const TYPO_LENGTHS = [4, 8];
  const RANK = { exact: 0, prefix: 1, initials: 2, word: 3, typo: 4 };

  function rankOf(wanted, { parts, typed, folded }) {
    const sameLetters = typed === wanted.typed && !/\d/.test(typed);
    if (folded === wanted.folded || sameLetters) return RANK.exact;
    if (typed.startsWith(wanted.typed) || folded.startsWith(wanted.folded)) return RANK.prefix;
    if (parts.length > 1 && wanted.typed[0] === typed[0]) {
      const initials = (list) => list.map((part) => part[0]).join("") === wanted.typed;
      if (initials(parts) || initials(parts.filter((part) => !/^(?:of|the|and|to)$/.test(part)))) return RANK.initials;
    }
    if (wanted.parts.every((part) => parts.some((own) => own.startsWith(singular(part))))) return RANK.word;
    return wanted.typed.length > 3 && typed.includes(wanted.typed) ? RANK.word : null;
  }

  // Matching keys, each with a rank: lower is better. Typos are tried only when no name starts with the query.
  function matches(keys, query) {
    const wanted = key(null, query, "query");
    if (!wanted.typed) return [];
    const found = [];
    for (const entry of keys) {
      const rank = rankOf(wanted, entry);
      if (rank !== null) found.push({ ...entry, rank });
    }
    if (found.some(({ rank }) => rank <= RANK.prefix)) return found;
    const bare = query.replace(/\s*\(.*|\s+[+-]?\d\S*\s*$/, "");
    if (bare && bare !== query) return [...matches(keys, bare), ...found];
    const most = TYPO_LENGTHS.filter((length) => wanted.typed.length >= length).length;
    for (const entry of most ? keys : []) {
      const whole = Math.min(distance(wanted.typed, entry.typed, most), distance(wanted.folded, entry.folded, most));
      const begun = wanted.typed.length > 4 ? distance(wanted.typed, entry.typed.slice(0, wanted.typed.length), 1) : Infinity;
      if (whole < Infinity || begun < Infinity) found.push({ ...entry, rank: RANK.typo + Math.min(whole, begun + 2) });
    }
    return found;
  }

  let building;
  rulekb.names = {
    RANK, plain, fold, matches,
    index: () => (building ??= build().catch((error) => { building = null; throw error; })),
    badge: (edition) => rulekb.element(`span.rk-badge.${edition.colour}`, {}, edition.badge),
  };
})();
