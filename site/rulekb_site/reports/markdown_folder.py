"""The rules as a folder of plain Markdown with its own mkdocs.yml, for any MkDocs or Zensical."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from rulekb.compendium import Compendium
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule
from rulekb_ingest.files.writing import refuse_links
from rulekb_ingest.model.blocks import Block, Clause, FusedTable, ListBlock, Paragraph, Table
from rulekb_ingest.model.entry import Entry
from rulekb_ingest.model.source import position
from rulekb_ingest.model.text import Text
from rulekb_site.writers import labels, options
from rulekb_site.writers.addresses import SETTINGS_OF_AN_EXPORT, clause_fragment, counted_anchors, fragment
from rulekb_site.writers.html import TAG_OF_STYLE
from rulekb_site.writers.markdown import escaped, wrapped

_DEEPEST_HEADING = 6
_CONFIG = """\
site_name: {title}
use_directory_urls: false
theme:
  name: material
  font: false
  features: [navigation.prune, navigation.indexes]
markdown_extensions: [attr_list, tables, sane_lists]
"""


def markdown_folder(kb: Compendium, folder: Path) -> Iterator[tuple[str, bytes]]:
    """A mkdocs.yml that is already in `folder` may have been edited, so it stays as it is."""
    title = json.dumps(re.sub('[<>"]', "", kb.title), ensure_ascii=False)  # the theme prints it without escaping
    settings = folder / SETTINGS_OF_AN_EXPORT
    refuse_links(folder, [settings.name])
    yield settings.name, settings.read_bytes() if settings.is_file() else _CONFIG.format(title=title).encode()
    editions = "\n".join(f"- [{escaped(edition.title)}]({edition.id}/index.md)" for edition in kb.editions)
    about, notice = escaped(kb.project.settings.about or ""), escaped(kb.project.settings.notice or "")
    yield "docs/index.md", _page([f"# {escaped(kb.title)}", about, editions, notice])
    for edition in kb.editions:
        rules = "\n".join(f"- {_link(rule)}" for rule in kb.rules_in(edition.id))
        introductions = (block for own in kb.introductions(edition.id) for block in _Writer(kb).introduction(own))
        yield f"docs/{edition.id}/index.md", _page([f"# {escaped(edition.title)}", *introductions, rules])
    for rule in kb.rules:
        yield f"docs/{rule.id}.md", _page(_Writer(kb, kb.references_from(rule)).rule(rule))


def _page(blocks: Iterable[str]) -> bytes:
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _link(rule: Rule) -> str:
    return f"[{escaped(labels.titled_with_kind(rule))}](../{rule.id}.md)"


class _Writer:
    def __init__(self, kb: Compendium, references: Iterable[Reference] = ()) -> None:
        self._kb = kb
        self._references: dict[Text, list[Reference]] = defaultdict(list)
        for reference in sorted(references, key=lambda reference: reference.start):
            self._references[reference.passage].append(reference)

    def introduction(self, entry: Entry) -> Iterator[str]:
        yield f"## {escaped(str(entry.heading))}" if entry.heading else ""
        yield from self._entry(entry, anchors=False)

    def rule(self, rule: Rule) -> Iterator[str]:
        kb = self._kb
        yield f"# {escaped(labels.numbered_title(rule))}"
        facts = [
            kb.edition(rule.edition).title,
            *(f"formerly {name}" for name in rule.formerly),
            *(f"also {name}" for name in rule.aliases),
            *rule.tags,
        ]
        if rule.named_by == "inferred":
            facts.append("name inferred")
        facts += dict.fromkeys(f"amended by {own.origin}" for own in kb.amendments_of(rule) if own.alterations)
        yield wrapped(escaped(" · ".join(facts)), "small")
        yield from self._entry(rule.entry, anchors=True)
        for own in (own for own in kb.amendments_of(rule) if own.status == "shown"):
            yield f"## {'Erratum, not worked into the text: ' * own.is_beside}{escaped(own.heading)}"
            yield from self._entry(own.entry, anchors=False)
            yield wrapped(escaped(own.origin), "small")
        for conflict in rule.conflicts:
            yield f"## Conflicting text from {escaped(conflict.place.file)}, {position(conflict.place)}"
            yield from self._entry(conflict, anchors=False)
        if prices := options.prices(rule):
            yield "## Options"
            yield "\n".join(f"- {escaped(line)}" for line in prices)
        if counterparts := kb.counterparts(rule):
            yield "## In other editions"
            yield "\n".join(
                f"- {escaped(kb.edition(other.edition).title)}: {_link(other)} ({labels.basis_label(link)})"
                + f" **{labels.FALSE_FRIEND}.**" * link.false_friend
                + (f" {escaped(link.note)}" if link.note else "")
                for other, link in counterparts
            )
        if citing := kb.citing(rule):
            yield "## Cited by"
            yield "\n".join(f"- {_link(other)}" for other in citing)
        yield wrapped(
            escaped("Source: " + "; ".join(dict.fromkeys(f"{p.file}, {position(p)}" for p in rule.sources))), "small"
        )

    def _entry(self, entry: Entry, anchors: bool) -> Iterator[str]:
        if entry.summary:
            yield wrapped(self._inline(entry.summary), "strong")
        yield "\n".join(f"- {wrapped(escaped(f.name), 'strong')}: {self._inline(f.value)}" for f in entry.fields)
        yield from map(self._block, entry.body)
        for section, anchor in zip(entry.sections, counted_anchors(entry), strict=True):
            # A conflicting text has no anchors, and stands one level down, under a heading of its own.
            level = min(section.depth + (1 if anchors else 2), _DEEPEST_HEADING)
            heading = f"{'#' * level} {escaped(str(section.heading))}"
            yield f"{heading} {{#{anchor}}}" if anchors else heading
            yield from map(self._block, section.body)
        if entry.flavour:
            yield f"> {self._inline(entry.flavour)}"

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph(text):
                return self._inline(text)
            case ListBlock(items, first):
                bodies = ["\n\n".join(map(self._block, item)).replace("\n", "\n    ") for item in items]
                return "\n\n".join(
                    f"{'-' if first is None else f'{first + i}.':<3} {body}" for i, body in enumerate(bodies)
                )
            case Table(rows, has_header):
                width = max(map(len, rows), default=1)
                cells = [[*map(self._inline, row), *[""] * (width - len(row))] for row in rows]
                header = cells.pop(0) if has_header and cells else [" "] * width
                return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * width, *cells))
            case Clause(number, body):
                return f'<b id="{number}">{number}</b> ' + "\n\n".join(map(self._block, body))
            case FusedTable(lines):
                return "<br>".join(map(self._inline, lines))

    def _inline(self, text: Text) -> str:
        parts, written = [], 0
        for reference in self._references.get(text, ()):
            if reference.target and reference.start >= written:
                target, end = self._kb.rule(reference.target), reference.end
                anchor = fragment(target, reference.section, counted_anchors) or clause_fragment(
                    target, reference.number
                )
                address = f"../{target.id}.md{anchor}"
                elsewhere = f" <small>(in {escaped(self._kb.edition(target.edition).title)})</small>" * reference.broken
                before = re.sub("!$", "&#33;", _styled(text.cut(written, reference.start)))
                parts += [before, f"[{_styled(text.cut(reference.start, end))}]({address}){elsewhere}"]
                written = end
        return "".join(parts) + _styled(text.cut(written))


def _styled(text: Text) -> str:
    parts = []
    for run in text.runs:
        words = "<br>".join(map(escaped, run.text.split("\n")))
        for tag in [*(TAG_OF_STYLE[style] for style in sorted(run.styles)), *["ins"] * bool(run.was)]:
            words = wrapped(words, tag)
        parts.append(words + (f" <small>(corrected from “{escaped(run.was)}”)</small>" if run.was else ""))
    return "".join(parts)
