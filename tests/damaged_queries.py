"""Seeded queries as players mistype them, each with the name of the entry that was meant."""

import random
import re
from collections import Counter

TOP_THREE = """async (query) => {
  const input = document.getElementById("_search");
  const list = document.getElementById("_results");
  list.setAttribute("aria-busy", true);
  input.value = query;
  input.dispatchEvent(new Event("input"));
  while (list.hasAttribute("aria-busy")) await new Promise((resolve) => setTimeout(resolve, 5));
  return [...list.children].slice(0, 3).map((result) => decodeURIComponent(result.pathname));
}"""


def _typo(word, dice):
    at = dice.randrange(1, len(word) - 1)
    slips = ("", word[at] * 2, dice.choice("aeiourst"))
    swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
    return dice.choice([swapped, *(word[:at] + slip + word[at + 1 :] for slip in slips)])


def _from_name(rule, dice, uses):
    words = re.findall(r"[^\W\d_]+(?:['’]s)?", rule.name.lower())
    long = [word for word in words if len(word) > 5]
    if len(words) > 1 and long:
        word = dice.choice(long)
        yield "typo in a name", rule.name.lower().replace(word, _typo(word, dice))
        yield "name run together", re.sub("[ -]", "", rule.name.lower(), count=1)
        yield "name in quotes", f'"{rule.name}"'
        # A word that other names have too does not say which is meant.
        if rare := [word for word in long if uses[word] == 1]:
            yield "typo in one word alone", _typo(rare[0], dice)


def _from_text(rule, dice, everything):
    words = rule.text.split()
    for start in dice.sample(range(len(words)), min(len(words), 30)):
        phrase = " ".join(words[start : start + 5])
        joined = re.sub(r"(?<=\w)-(?=\w)|(?<=[A-Z]) (?=\d)", "", phrase)
        if len(words) >= start + 5 and re.fullmatch(r"[\w +-]+", phrase) and everything.count(phrase.lower()) == 1:
            yield ("hyphen or space left out", joined) if joined != phrase else ("phrase in quotes", f"“{phrase}”")


def damaged_queries(rules, each):
    """For each kind of damage, `each` queries, with the addresses of the entries that have the name meant."""
    dice, named = random.Random(13), [rule for rule in rules if rule.name]
    uses = Counter(word for name in {rule.name.lower() for rule in named} for word in set(re.findall(r"\w+", name)))
    everything = "\n".join(rule.entry.whole_text() for rule in rules).lower()
    found = {}
    for rule in dice.sample(named, min(len(named), 1000)):
        meant = [other.url for other in named if other.name.lower() == rule.name.lower()]
        for kind, query in dict([*_from_name(rule, dice, uses), *_from_text(rule, dice, everything)]).items():
            found.setdefault(kind, []).append((kind, query, meant))
    return [case for cases in found.values() for case in cases[:each]]


def missed(page, cases):
    results = ((case, page.evaluate(TOP_THREE, case[1])) for case in cases)
    return [case for case, paths in results if not any(path.endswith(tuple(case[2])) for path in paths)]
