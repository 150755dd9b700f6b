// The list of rules and their names. `fold` mirrors the build's, and also ignores accents and values.
// tests/name_cases.toml holds both to the same cases.
(() => {
  "use strict";
  const VALUE = /\s*[([](?:[^()[\]]*\d[^()[\]]*|[xyn]\+?)?(?:[)\]]|$)/gi;
  const WORD = /[\p{L}\p{N}\p{M}]+|\+|(?<![^\s(])-(?=\d)/gu;
  const ONLY_WORDS = /^[a-wz ]+$|^[a-z ]*[a-z]{2}$/i;
  // Letters that a keyboard lacks, and that are no letter with an accent.
  const SPELT = { æ: "ae", œ: "oe", ß: "ss", ø: "o", đ: "d", ð: "d", þ: "th", ł: "l", ı: "i" };

  const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f'’ʼæœßøđðþłı]/g, (letter) => SPELT[letter] ?? "");

  function singular(word) {
    const stem = word.length > 3 ? word.replace(/(?<!s)s$/, "") : word;
    return stem.length > 3 ? stem.replace(/ie$|(?<=\w\wu)se$|(?<=ss|sh|ch|x)e$/, (end) => (end === "ie" ? "y" : "")) : stem;
  }

  // A number keeps its end, so that "Rank 1-2" is not "Rank 12".
  const knownWords = new Map();
  function foldWord(word) {
    if (!knownWords.has(word)) knownWords.set(word, /^\p{Nd}+$/u.test(word) ? `${word}.` : singular(word));
    return knownWords.get(word);
  }

  function words(name) {
    // Most names need none of the rest, and a large game has thousands.
    if (ONLY_WORDS.test(name)) return name.toLowerCase().split(" ").filter(Boolean);
    return plain(name.replace(/\s+X\+?$/, "")).replace(VALUE, " ").replaceAll("&", " and ").replace(/[−–]/g, "-").match(WORD) || [];
  }

  const foldedWords = (name) => words(name).map(foldWord);
  const fold = (name) => foldedWords(name).join("");

  function key(rule, text, kind, anchor) {
    const parts = words(text);
    return { rule, text, kind, anchor, parts, typed: parts.join(""), folded: parts.map(foldWord).join("") };
  }

  // An edition with a base shares most of that one's rules, and has a copy only of those that cite what it changed.
  function addInheritance(edition, editions, rules) {
    const base = (edition.base = editions[edition.base]);
    for (const [copy, original] of Object.entries(edition.copies ?? {})) rules[copy].original = rules[original];
    edition.line = () => [edition, ...(base?.line() ?? [])];
    // What it has for a rule of its own or of a base: that rule, another in its place, or nothing.
    edition.inForce = (rule) => {
      const inherited = rule.edition === edition ? rule : base?.inForce(rule);
      return inherited && inherited.number in (edition.instead ?? {}) ? rules[edition.instead[inherited.number]] : inherited;
    };
    edition.has = (rule) => edition.inForce(rule) === rule;
  }

  async function build() {
    const data = await rulekb.load("names");
    const editions = data.editions.map((edition, number) => ({ ...edition, number }));
    const keys = [];
    const numbers = [];
    const rules = data.rules.map((row, number) => {
      const [position, slug, title, counterparts = [], aliases = [], formerly = [], sections = [], kind = 0, ownName, inBook, clauses = []] = row;
      const edition = editions[position];
      const name = ownName || title;
      const isVariant = slug.split(".").length > (kind ? 2 : 1);
      const rule = { number, title, name, inBook, counterparts, edition, isVariant, kind: data.kinds[kind], url: `${edition.id}/${slug}.html` };
      rule.isModel = edition.modelKinds.includes(rule.kind);
      if (!title.startsWith("Unnamed: ")) keys.push(key(rule, name, "name"));
      const unqualified = title.includes("(") && title.replace(/\s*\(.*/, "");
      if (unqualified && unqualified !== name.replace(VALUE, "")) keys.push(key(rule, unqualified, "short"));
      for (const alias of aliases) keys.push(key(rule, alias, "alias"));
      for (const former of formerly) keys.push(key(rule, former, "former"));
      for (const [heading, anchor] of sections) keys.push(key(rule, heading, "section", anchor));
      if (inBook) numbers.push({ rule, text: inBook });
      for (const [clause, anchor = clause] of clauses) numbers.push({ rule, text: clause, anchor });
      return rule;
    });
    for (const edition of editions) addInheritance(edition, editions, rules);
    const factions = data.factions.map(([edition, title, url], number) => {
      const faction = { isModel: false, number: `faction-${number}`, title, url, kind: "faction", counterparts: [], edition: editions[edition] };
      return key(faction, title, "name");
    });
    const file = (number) => rulekb.load(`text-${number}`);
    let byUrl;

    async function text(rule) {
      const row = (await file(Math.floor(rule.number / data.perFile)))[rule.number % data.perFile];
      const [html, cites = [], missing = [], conflicts = [], parameter, hasStats, varies] = row;
      return { html, cites: cites.map((number) => rules[number]), missing, conflicts, parameter, hasStats, varies };
    }

    // The rule that a link leads to, and the place in it.
    function target(link) {
      byUrl ??= new Map(rules.map((rule) => [rule.url, rule]));
      const [address, anchor] = link.href.slice(rulekb.root.length).split("#").map(decodeURIComponent);
      return { rule: byUrl.get(address), anchor };
    }

    return { editions, rules, keys, numbers, factions, text, target, hasIntroductions: data.hasIntroductions, perFileOfWords: data.perFileOfWords, vocabulary: data.vocabulary };
  }

  let building;
  rulekb.names = {
    plain, fold, foldedWords, singular, key,
    index: () => (building ??= build().catch((error) => { building = null; throw error; })),
    badge: (edition) => rulekb.element(`span.rk-badge.${edition.colour}`, {}, edition.badge),
  };
})();
