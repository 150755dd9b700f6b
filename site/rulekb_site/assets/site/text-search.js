// Finds words in the rules' texts. Hyphens and spaces do not count: "reroll" is "re-roll", and "AP2" is "AP 2".
rulekb.textSearch = (() => {
  "use strict";
  const { element, names } = rulekb;
  const SHORTEST_QUERY = 3;
  const [BEFORE, AFTER] = [50, 70];
  // Scripts that are written without spaces have a token a character.
  const TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}]+|\p{N}+|\+|(?<=\d)["”″]/gu;
  const TERM = /(?<!\S)["“„«]([^"“”«»]+)["“”»]?|\S+/g;
  const files = new Map();

  const NOT_PLAIN = /[^\n -~‘’“”–—•]/;

  const tokens = (text) => names.plain(text).match(TOKEN) || [];
  const spaced = (text) => ` ${tokens(text).join(" ").replace(/[”″]/g, '"')} `;

  async function textsOf(index, number) {
    const texts = await rulekb.load(`words-${number}`);
    if (!files.has(number)) {
      files.set(number, texts.map((text, offset) => ({ rule: index.rules[number * index.perFileOfWords + offset], text })));
    }
    return files.get(number);
  }

  function load(index) {
    const numbers = Array.from({ length: Math.ceil(index.rules.length / index.perFileOfWords) }, (_, number) => number);
    return Promise.allSettled(numbers.map((number) => textsOf(index, number)));
  }

  // A space may come anywhere in it, but "models" is not the start of "model shoots".
  function withAnySpaces(word) {
    const letters = [...word].map((letter) => letter.replace("+", "\\+"));
    const last = letters.pop();
    return letters.length ? `${letters.join(" ?")}(?:${last}| ${last}(?= ))` : last;
  }

  // It starts where a word starts. A number is whole, so that "d6" is not "d66".
  function patternOf(term) {
    const parts = spaced(term).trim().split(" ").map((token) => (/^\d/.test(token) ? `${token}(?!\\d)` : withAnySpaces(token)));
    return parts[0] && new RegExp(` ${parts.join(" ?")}`);
  }

  // Cutting every text into words would take most of a first search. A plain one must at least have a term's letters.
  const sieveOf = (term) => new RegExp(`${[...tokens(term).join("").replace(/[^a-z\d]/g, "")].join("[^a-z\\d]*")}|${NOT_PLAIN.source}`, "i");

  const isWorthIt = (query) => query.length >= SHORTEST_QUERY || /\d\D|\D\d|[^ -~]/.test(query);

  // Each hit says whether it has the whole query as one phrase. `failure` is why some texts could not be searched.
  async function find(index, query) {
    const terms = [...query.matchAll(TERM)].map(([word, quoted]) => quoted ?? word);
    const patterns = terms.map(patternOf).filter(Boolean);
    if (!patterns.length || !isWorthIt(query)) return { hits: [] };
    const phrase = patternOf(terms.join(" "));
    const loaded = await load(index);
    const hits = [];
    const sieves = terms.map(sieveOf);
    for (const entry of loaded.flatMap((file) => file.value ?? [])) {
      if (!sieves.every((sieve) => sieve.test(entry.text))) continue;
      entry.words ??= spaced(entry.text);
      const isPhrase = phrase.test(entry.words);
      if (isPhrase || patterns.every((pattern) => pattern.test(entry.words))) hits.push({ ...entry, isPhrase, pattern: isPhrase ? phrase : patterns[0] });
    }
    return { hits, failure: loaded.find((file) => file.reason)?.reason };
  }

  // The words of the text itself in which the match starts and ends.
  function stretchOf({ text, words, pattern }) {
    const match = pattern.exec(words);
    let [position, start] = [0, null];
    for (const word of text.matchAll(/\S+/g)) {
      position += spaced(word[0]).trimEnd().length;
      if (position > match.index) start ??= word.index;
      if (position >= match.index + match[0].length) return [start, word.index + word[0].length];
    }
    return [0, 0];
  }

  function snippet(hit) {
    const { text } = hit;
    const [start, end] = stretchOf(hit);
    const before = start > BEFORE ? `…${text.slice(start - BEFORE, start).replace(/^\S*\s/, "")}` : text.slice(0, start);
    const after = text.length > end + AFTER ? `${text.slice(end, end + AFTER).replace(/\s\S*$/, "")}…` : text.slice(end);
    return [before, element("mark", {}, text.slice(start, end)), after];
  }

  return { load, find, snippet };
})();
