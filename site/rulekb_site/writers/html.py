"""Rule text as HTML. Every character from a source passes through `escape` here."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import groupby

from markupsafe import Markup, escape

from rulekb.cache import Same
from rulekb.compendium import Compendium
from rulekb.language.names import slug
from rulekb.model.amendment import Amendment
from rulekb.model.edition import Edition
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.kinds import is_figure
from rulekb_ingest.evidence.numbers import is_lettered, number_key
from rulekb_ingest.model.blocks import Block, Clause, FusedTable, ListBlock, Paragraph, Table, passages, walk
from rulekb_ingest.model.entry import PICTURE, Entry
from rulekb_ingest.model.picture import Image, Picture, picture_path
from rulekb_ingest.model.text import Run, Text

from .addresses import amendment, clause_fragment, counted_anchors, fragment, section_anchors
from .labels import plural
from .pictures import is_icon, picture_html, places, site_images, with_glyphs

TAG_OF_STYLE = {
    "bold": "strong",
    "italic": "em",
    "marked": "mark",
    "struck": "s",
    "caps": "small",
    "raised": "sup",
    "lowered": "sub",
}
_COUNTINGS = {"a": "letter", "A": "capital", "i": "numeral", "I": "capital-numeral"}
_COLOURS = 8
_PLAIN_DEPTH = 3  # a clause whose number has more parts is set in, like a lettered one
_SAFE_ADDRESS = re.compile(r"(?:https?://|mailto:)\S+")


class RuleText:
    """`root` leads from the page to the site's top. With None, there is no site and nothing is linked."""

    def __init__(self, kb: Compendium, root: str | None) -> None:
        self._kb, self._root = kb, root
        self._references: dict[Text, list[Reference]] = defaultdict(list)
        self._passages: dict[Text, Markup] = {}
        self._clause_notes: Mapping[str, Markup] | None = None
        self._bodies: dict[Same, str] = {}
        self._links: dict[tuple[Rule, str, str | None], Markup] = {}
        self._pictures: dict[Same, dict[Picture, str]] = defaultdict(dict)  # by the block above them
        self._icons: dict[Text, dict[Picture, tuple[int, str]]] = defaultdict(dict)
        self._errata = {own.entry.place: own for own in kb.amendments}
        for reference in () if root is None else kb.all_references:
            self._references[reference.passage].append(reference)

    def rule_link(self, rule: Rule) -> Markup:
        return self.named_link(rule, rule.title)

    def named_link(self, rule: Rule, words: str, value: str | None = None) -> Markup:
        if (key := (rule, words, value)) not in self._links:
            given = f' data-value="{escape(value)}"' if value else ""
            address = f"{self._root}{escape(rule.url)}"
            self._links[key] = Markup(f'<a class="rk-ref" href="{address}"{given}>{escape(words)}</a>')
        return self._links[key]

    def clause_link(self, rule: Rule, number: str | None) -> Markup:
        if not number:
            return self.rule_link(rule)
        return Markup(f'<a class="rk-ref" href="{self._root}{escape(rule.url)}#{number}">{number}</a>')

    def address(self, reference: Reference) -> str:
        assert reference.target
        rule = self._kb.rule(reference.target)
        return f"{self._root}{rule.url}{fragment(rule, reference.section) or clause_fragment(rule, reference.number)}"

    def entry(self, entry: Entry, anchors: bool = True, outside_links: bool = False) -> Markup:
        """Summary, text and sections. Without `anchors`, it may stand beside other entries in one page."""
        parts = [f'<p class="rk-summary">{self._inline(entry.summary, set(), False)}</p>' if entry.summary else ""]
        parts.append(self.fields(entry, anchors) if entry.fields else "")
        parts += self._place_pictures(entry) if entry.pictures else ()
        parts.append(self._body(entry.body, outside_links))
        own = section_anchors(entry)
        for section, anchor, counted in zip(entry.sections, own, counted_anchors(entry), strict=True):
            tag = f"h{min(section.depth + (1 if anchors else 2), 6)}"
            title = self._inline(section.heading, set(), False)
            heading = (
                f'<{tag} id="{anchor}"><a href="#{anchor}">{title}</a></{tag}>'
                if anchors
                else f"<{tag}>{title}</{tag}>"
            )
            body = self._body(section.body, outside_links)
            also = f' id="{counted}"' if anchors and counted not in own else ""
            parts.append(f'<section data-section="{anchor}"{also}>{heading}{body}</section>')
        if pictures := sum(mark.kind == PICTURE for mark in entry.marks) - sum(
            bool(own.image) for own in entry.pictures
        ):
            parts.append(f'<p class="rk-quiet">The source has {plural(pictures, "picture")} here, not shown.</p>')
        if entry.is_from_a_scan:
            parts.append(
                '<p class="rk-quiet">This text was recognised in a scan, so a word or a figure may be wrong.</p>'
            )
        return Markup("".join(parts))

    def _place_pictures(self, entry: Entry) -> list[Markup]:
        """Notes where each goes, and gives those that stand above all of the text."""
        above, blocks = [], [*entry.body, *(block for section in entry.sections for block in section.body)]
        for picture, text, at in places(entry):
            assert picture.image
            is_a_file = self._root is not None and picture.image.name in self._images
            address = f"{self._root}{picture_path(picture.image)}" if is_a_file else None
            holders = [own for own in walk(blocks) if text and text in passages([own])]
            if text and holders and is_icon(picture):
                self._icons[text][picture] = at, picture_html(picture, address, is_inline=True)
            elif holders:
                self._pictures[Same(holders[-1])][picture] = picture_html(picture, address)
            else:
                above.append(picture_html(picture, address))
        return above

    @cached_property
    def _images(self) -> dict[str, Image]:
        return site_images(self._kb)

    def with_clause_notes(self, entry: Entry, notes: Mapping[str, Markup]) -> Markup:
        self._clause_notes = notes
        try:
            return self.entry(entry)
        finally:
            self._clause_notes = None

    def fields(self, entry: Entry, anchors: bool = False) -> Markup:
        """Figures stand in a row, and lists below it. A column has an anchor, as a section has."""
        taken = set(counted_anchors(entry))
        cells = []
        for field in sorted(entry.fields, key=lambda field: not is_figure(field.value.plain)):
            wide = "" if is_figure(field.value.plain) else " class=rk-wide"
            anchor = f' id="{slug(field.name)}"' if anchors and field.label and slug(field.name) not in taken else ""
            taken.add(slug(field.name))
            cells.append(f"<div{wide}{anchor}><dt>{_escaped(field.name)}<dd>{self.passage(field.value)}</div>")
        html = f'<dl class="rk-fields">{"".join(cells)}</dl>'
        return listed(html) if anchors else Markup(html)

    def passage(self, text: Text) -> Markup:
        if text not in self._passages:
            self._passages[text] = Markup(self._inline(text, set(), False))
        return self._passages[text]

    def _blocks(self, blocks: Iterable[Block], linked: set[object], outside: bool) -> str:
        return "".join([self._block(block, linked, outside) + self._pictures_under(block) for block in blocks])

    def _pictures_under(self, block: Block) -> str:
        return "".join(self._pictures.get(Same(block), {}).values()) if self._pictures else ""

    def _body(self, blocks: tuple[Block, ...], outside: bool) -> str:
        """A rule's page and the scripts' data have the same, unless its clauses have notes."""
        if self._clause_notes is not None and any(isinstance(block, Clause) for block in blocks):
            return self._blocks(blocks, set(), outside)
        if Same(blocks) not in self._bodies:
            self._bodies[Same(blocks)] = self._blocks(blocks, set(), outside)
        return self._bodies[Same(blocks)]

    def _block(self, block: Block, linked: set[object], outside: bool) -> str:
        match block:
            case Paragraph(text):
                return f"<p>{self._inline(text, linked, outside)}</p>"
            case ListBlock(items, first, counting):
                inner = "".join(f"<li>{self._blocks(item, linked, outside)}</li>" for item in items)
                kind = "" if counting == "1" else f' type="{counting}" class="rk-by-{_COUNTINGS[counting]}"'
                return f"<ul>{inner}</ul>" if first is None else f'<ol start="{first}"{kind}>{inner}</ol>'
            case Table():
                return self._table(block, linked, outside)
            case Clause(number, body):
                return self._clause(number, self._blocks(body, set(), outside))
            case FusedTable(fused):
                inner = "<br>".join(self._inline(line, linked, outside) for line in fused)
                caption = "This table’s cells ran together in the source. It is shown as it stands."
                return f'<figure class="rk-fused"><p>{inner}</p><figcaption>{caption}</figcaption></figure>'

    def _table(self, table: Table, linked: set[object], outside: bool) -> str:
        widths = {(row, column): width for row, column, width in table.spans}
        covered = {(row, column + step) for row, column, width in table.spans for step in range(1, width)}
        lines = []
        for index, row in enumerate(table.rows):
            cells = []
            for column, cell in enumerate(row):
                tag = "th" if table.has_header and not index and cell else "td"
                span = f' colspan="{widths[index, column]}"' if (index, column) in widths else ""
                if (index, column) not in covered:
                    cells.append(f"<{tag}{span}>{self._inline(cell, linked, outside)}</{tag}>")
            lines.append(f"<tr>{''.join(cells)}</tr>")
        return f'<div class="rk-scroll" tabindex="0"><table class="rk-table">{"".join(lines)}</table></div>'

    def _clause(self, number: str, inner: str) -> str:
        """On its rule's own page, its number is a link to it, and it has its notes."""
        notes = self._clause_notes
        mark = (
            f'<b class="rk-number">{number}</b> '
            if notes is None
            else f'<a class="rk-number" href="#{number}">{number}</a> '
        )
        anchor, below = ("", "") if notes is None else (f' id="{number}"', notes.get(number, ""))
        numbered = f"<p>{mark}{inner[3:]}" if inner.startswith("<p>") else mark + inner
        key = number_key(number)
        kind = "rk-clause rk-clause--inner" if is_lettered(key) or len(key) > _PLAIN_DEPTH else "rk-clause"
        return f'<div class="{kind}" data-section="{number}"{anchor}>{numbered}{below}</div>'

    def _inline(self, text: Text, linked: set[object], outside: bool) -> str:
        if text not in self._references:
            return self._with_marks(text, 0, len(text.plain), outside)
        parts, position = [], 0
        for reference in sorted(self._references[text], key=lambda reference: reference.start):
            # A name in passing is linked once a section; one that is cited as a rule, every time.
            key = (reference.target, reference.section, reference.value, reference.name if reference.broken else None)
            if reference.start < position or (key in linked and not reference.explicit):
                continue
            linked.add(key)
            end = reference.end
            parts += [
                self._with_marks(text, position, reference.start, outside),
                self.link(reference, _styled(text, reference.start, end, False)),
                *(mark for at, mark in self._marks(text) if reference.start < at <= end),
            ]
            position = end
        return "".join(parts) + self._with_marks(text, position, len(text.plain), outside)

    def _with_marks(self, text: Text, start: int, end: int, outside: bool) -> str:
        parts, position = [], start
        for at, mark in sorted(self._marks(text), key=lambda own: own[0]) if self._errata or self._icons else ():
            if start < at <= end:
                parts += [_styled(text, position, at, outside), mark]
                position = at
        return "".join(parts) + _styled(text, position, end, outside)

    def _marks(self, text: Text) -> Iterator[tuple[int, str]]:
        """Where each amended passage ends, with the mark that opens what it was. And its icons."""
        yield from self._icons.get(text, {}).values()
        end = 0
        for edit, runs in groupby(text.runs, key=lambda run: run.edit):
            end += sum(len(run.text) for run in runs)
            if edit and (erratum := self._errata.get(edit.erratum)):
                yield end, self.mark(erratum, edit.was, edit.is_deletion)

    def mark(self, erratum: Amendment, was: str, is_deletion: bool = False) -> Markup:
        """A script opens its note in place. Without one, it leads to the erratum."""
        what = "Deleted" if is_deletion else "Changed" if was else "Added"
        note = f'aria-label="{what} by {escape(erratum.origin)}" data-was="{escape(was)}"'
        if self._root is None:
            return Markup(f'<span class="rk-mark" role="img" {note}></span>')
        return Markup(f'<a class="rk-mark" href="{self._root}{escape(amendment(erratum))}" {note}></a>')

    def link(self, reference: Reference, words: str) -> Markup:
        """`words` is HTML."""
        if not reference.target:
            several = " rk-missing--several" * bool(reference.candidates)
            return Markup(f'<span class="rk-missing{several}">{words}</span>')
        value = f' data-value="{escape(reference.value)}"' if reference.value else ""
        if not reference.broken:
            in_passing = " data-passing" * reference.is_in_passing
            return Markup(f'<a class="rk-ref" href="{self.address(reference)}"{value}{in_passing}>{words}</a>')
        edition = self._kb.edition(self._kb.rule(reference.target).edition)
        title = f"Not in this edition’s sources. Opens the rule of {escape(edition.title)}"
        badge = f'<span class="rk-badge {colour_classes(self._kb.editions)[edition.id]}">{escape(edition.badge)}</span>'
        return Markup(
            f'<a class="rk-ref rk-foreign" href="{self.address(reference)}"{value} title="{title}">{words}{badge}</a>'
        )


def listed(markup: str) -> Markup:
    """For a list of names, options or stats. Every link there has a preview, and needs no class to say so."""
    return Markup(str(markup).replace('<a class="rk-ref" ', "<a "))


def _styled(text: Text, start: int, end: int, outside: bool) -> str:
    if len(text.runs) == 1 and not (text.runs[0].styles or text.runs[0].was or text.runs[0].edit or outside):
        return with_glyphs(_escaped(text.plain[start:end]), text.runs[0].source)
    return "".join([_run(run, outside) for run in text.cut(start, end).runs])


def _escaped(words: str) -> str:
    return html.escape(words).replace("\n", "<br>")


def _run(run: Run, outside: bool) -> str:
    words = with_glyphs(_escaped(run.text), run.source)
    for style in sorted(run.styles):
        words = f"<{TAG_OF_STYLE[style]}>{words}</{TAG_OF_STYLE[style]}>"
    if run.was:
        words = f'<ins class="rk-corrected" title="Corrected. The source says: {escape(run.was)}">{words}</ins>'
    if run.edit and not run.edit.is_deletion:
        words = f'<span class="rk-amended">{words}</span>'
    if outside and run.target and _SAFE_ADDRESS.fullmatch(run.target):
        words = f'<a href="{escape(run.target)}">{words}</a>'
    return words


def colour_classes(editions: tuple[Edition, ...]) -> dict[str, str]:
    """Each edition's CSS class, by id. theme.css has this many colours, and they repeat after that."""
    return {edition.id: f"rk-ed{index % _COLOURS}" for index, edition in enumerate(editions)}
