"""Turns what is wrong with the sources into findings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise, zip_longest

from rulekb_ingest.blocks import Block, FusedTable, Paragraph, Table, passages, walk
from rulekb_ingest.entry import Entry, Section
from rulekb_ingest.text import Text

from .codes import CODES
from .model import Finding, Lineage, Reference, Rule
from .names import fold, nearest_name
from .wording import PAGE_REFERENCE, cosmetic_key, sentences

_FIGURE = re.compile(
    r"\b(?:(?P<kind>diagram|chart|table|picture|illustration)s? (?:below|above|opposite|overleaf)"
    r"|see (?:the )?diagram)\b",
    re.IGNORECASE,
)
_ANNOUNCES_OPTIONS = re.compile(r"\b(?:one|two|any|either|each|all) of the following\b(?=[^.]*:$)")
_ANNOUNCES_MORE = re.compile(
    r"\b(?:the following \w+(?=[.:]$)|as follows(?=[.:]$)|(?:presented|listed) (?:here|below)\b)"
)
_TEMPLATE = re.compile(r"\{\{[^{}|]{1,60}")
_EXCERPT_MARGIN = 45


def finding_at(
    code: str,
    message: str,
    rule: str | None,
    text: Text,
    span: tuple[int, int],
    name: str | None = None,
    suggestion: str | None = None,
    hint: str | None = None,
) -> Finding:
    start, end = span
    before, after = text.plain[max(start - _EXCERPT_MARGIN, 0) : start], text.plain[end : end + _EXCERPT_MARGIN]
    before = "…" + before.partition(" ")[2] if start > _EXCERPT_MARGIN else before
    after = after.rpartition(" ")[0] + "…" if end + _EXCERPT_MARGIN < len(text.plain) else after
    excerpt = (before.replace("\n", " "), text.plain[start:end].replace("\n", " "), after.replace("\n", " "))
    return Finding(code, CODES[code][0], message, text.place(start), rule, name, suggestion, hint, _excerpt=excerpt)


def opening_words(text: Text, count: int = 6) -> tuple[int, int]:
    match = re.match(rf"\S{{0,60}}(?:\s+\S{{1,60}}){{0,{count - 1}}}", text.plain)
    return (0, match.end() if match else 0)


def reference_findings(
    references: Iterable[Reference],
    rules: dict[str, Rule],
    lineage: Iterable[Lineage],
    editions: list[str],
    edition_of: dict[str, str],
) -> Iterator[Finding]:
    counterparts: dict[str | None, list[Rule]] = defaultdict(list)
    for link in lineage:
        if not link.debatable:
            counterparts[link.old].append(rules[link.new])
            counterparts[link.new].append(rules[link.old])
    renamed = {(r.edition, fold(old)): r.name for r in rules.values() for old in r._replaced_names}
    names: dict[str, list[str]] = defaultdict(list)
    for rule in rules.values():
        names[rule.edition] += filter(None, (rule.name, *rule.aliases))

    @cache
    def mend(edition: str, name: str, target: str | None) -> tuple[str | None, str | None]:
        hints, suggestion = [], renamed.get((edition, fold(name)))
        if suggestion:
            hints.append(f"now {suggestion}")
        if target:
            other = rules[target].edition
            earlier = editions.index(other) < editions.index(edition)
            hints.append(f"{'last' if earlier else 'first'} defined in {other}")
            if here := [rule.name for rule in counterparts[target] if rule.edition == edition and rule.name]:
                hints.append(f"{'now' if earlier else 'here called'} {' or '.join(here)}")
                suggestion = suggestion or here[0]
        if not suggestion and (suggestion := nearest_name(name, names[edition])):
            hints.append(f"did you mean {suggestion}?")
        return suggestion, "; ".join(hints) or None

    for reference in references:
        edition, span = edition_of[reference.source], (reference._start, reference._start + len(reference.text))
        citing = rules[reference.source].title if reference.source in rules else reference.source
        if reference._candidates:
            choices = ", ".join(dict.fromkeys(rules[candidate].title for candidate in reference._candidates))
            message = f'{citing} cites "{reference.name}", which fits several rules: {choices}'
            hint = "write the whole name, or add a [[link]] correction"
            yield finding_at(
                "ambiguous-reference", message, reference.source, reference._passage, span, reference.name, None, hint
            )
        elif reference.broken:
            message = f'{citing} cites "{reference.name}", which {edition} does not define'
            if reference.target:
                message += f" ({rules[reference.target].edition} does)"
            found = mend(edition, reference.name, reference.target)
            yield finding_at(
                "broken-reference", message, reference.source, reference._passage, span, reference.name, *found
            )


def rule_findings(rules: list[Rule], wiki_files: set[str]) -> Iterator[Finding]:
    for rule in rules:
        first = next(rule._entry.rule_passages(), None) or next(rule._entry.all_passages())
        if rule.name is None:
            hint = "`rulekb suggest` offers names, ready to paste"
            yield finding_at("unnamed-entry", "this entry has no name", rule.id, first, opening_words(first), hint=hint)
        for conflict in rule._conflicts:
            yield _conflict(rule, rule._entry, conflict)
        for entry in (rule._entry, *rule._conflicts):
            yield from _damage(rule, entry, wiki_files)
    yield from _shared_sections(rules)


def _conflict(rule: Rule, first: Entry, other: Entry) -> Finding:
    own = {cosmetic_key(text.plain) for text in first.rule_passages()}
    texts = [*other.rule_passages(), *other.all_passages()]
    text = next((text for text in texts if cosmetic_key(text.plain) not in own), texts[0])
    message = (
        f"{rule.title} is defined again with other words; the first text is at {first.place.file}:{first.place.line}"
    )
    hint = "both are shown; [[drop]] one, or [[split]] them if they are two rules"
    return finding_at(
        "conflicting-duplicate", message, rule.id, text, opening_words(text), _difference(first, text), hint=hint
    )


def _difference(first: Entry, text: Text) -> str:
    """A few words from where this text departs from the first, so that a third text is a new finding."""
    words = str(text).split()
    shared = max(
        (
            next((i for i, (a, b) in enumerate(zip_longest(words, str(other).split())) if a != b), 0)
            for other in first.rule_passages()
        ),
        default=0,
    )
    start = max(min(shared, len(words) - 6), 0)
    return " ".join(words[start : start + 6])


def _shared_sections(rules: list[Rule]) -> Iterator[Finding]:
    """A section on two rules together, "Glide and Brace", may stand under both; it should then say the same."""
    seen: dict[str, tuple[Rule, Section]] = {}
    for rule in rules:
        for section in rule._entry.sections:
            heading = str(section.heading)
            if " and " not in heading or not rule.name or fold(rule.name) not in fold(heading):
                continue
            other, twin = seen.setdefault(fold(heading), (rule, section))
            if other is not rule and _key(twin.body) != _key(section.body):
                message = f'"{heading}" says something else under {other.title}'
                span = (0, len(section.heading.plain))
                yield finding_at("conflicting-duplicate", message, rule.id, section.heading, span, heading)


def _key(blocks: Iterable[Block]) -> str:
    return "".join(map(cosmetic_key, sentences(blocks)))


def _damage(rule: Rule, entry: Entry, wiki_files: set[str]) -> Iterator[Finding]:
    bodies = [entry.body, *(section.body for section in entry.sections)]
    blocks = [block for body in bodies for block in walk(body)]
    beside_a_table = {
        block.text
        for pair in pairwise(blocks)
        for block, other in (pair, pair[::-1])
        if isinstance(block, Paragraph) and isinstance(other, Table | FusedTable)
    }

    def note(code: str, message: str, text: Text, match: re.Match[str]) -> Finding:
        start = match.end() - len(match[0].lstrip())
        return finding_at(code, f"{rule.title} {message}", rule.id, text, (start, match.end()), match[0].strip(" (){"))

    for block in blocks:
        if isinstance(block, FusedTable):
            header, hint = block.lines[0], "mark the cells with a [[table]] correction"
            message = f"{rule.title} has a table whose cells ran together; it is shown as it stands"
            yield finding_at("fused-table", message, rule.id, header, (0, len(header.plain)), str(header), hint=hint)
    for text in entry.rule_passages():
        for match in PAGE_REFERENCE.finditer(text.plain):
            yield note("page-reference", "points at a page that is not in the sources", text, match)
        for match in _FIGURE.finditer(text.plain):
            if not (text in beside_a_table and (match["kind"] or "").lower() in ("chart", "table")):
                yield note(
                    "missing-figure", f"points at a {(match['kind'] or 'diagram').lower()} that is missing", text, match
                )
        if text.runs[0].source.name in wiki_files:
            for match in _TEMPLATE.finditer(text.plain):
                yield note("unexpanded-template", "uses a wiki template, which is shown as typed", text, match)
    for body in bodies:
        for block, following in zip_longest(body, body[1:]):
            if isinstance(block, Paragraph) and (lost := _lost_list(block, following, body is bodies[-1])):
                yield note("missing-list", "announces a list that is missing", block.text, lost)


def _lost_list(paragraph: Paragraph, following: Block | None, ends_rule: bool) -> re.Match[str] | None:
    text = paragraph.text.plain
    if following is None:
        return (_ANNOUNCES_OPTIONS.search(text) or _ANNOUNCES_MORE.search(text)) if ends_rule else None
    labelled = isinstance(following, Paragraph) and re.match(r"[^.]{1,40}[:–—]", following.text.plain)
    emphasised = any(text.runs[0].styles for text in passages([following]))
    return (
        _ANNOUNCES_OPTIONS.search(text)
        if isinstance(following, Paragraph) and not labelled and not emphasised
        else None
    )
