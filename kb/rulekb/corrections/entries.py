"""The corrections that change entries: split, drop, name, alias, nest, table and wording."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from rulekb_ingest.blocks import Paragraph
from rulekb_ingest.entry import Entry, Section
from rulekb_ingest.text import Run, Text

from ..draft import Draft
from ..model import Finding
from ..names import fold, parse_heading, with_qualifier
from .edits import cut_entry, mark_cells, reword
from .schema import Correction
from .selecting import Selector, StaleError


@dataclass
class Corrected:
    drafts: list[Draft]
    dropped: list[tuple[Entry, str]] = field(default_factory=list)
    stale: list[Finding] = field(default_factory=list)
    nested_in: dict[Draft, Draft] = field(default_factory=dict)
    renamed: set[Draft] = field(default_factory=set)
    before: Selector[Draft] = field(init=False)  # the entries as they were before the current kind of correction


def correct_entries(drafts: list[Draft], corrections: list[Correction]) -> Corrected:
    state = Corrected(drafts)
    for kind, apply in _APPLY.items():
        chosen = []
        own = [correction for correction in corrections if correction.kind == kind]
        if own:
            state.before = Selector(list(drafts), _names, lambda draft: (draft.entry,))
        # All of a kind select before any applies, so that their order in the file does not matter.
        for correction in own:
            try:
                chosen.append((correction, state.before.select(correction)))
            except StaleError as error:
                state.stale.append(error.finding(correction))
        for correction, selected in chosen:
            try:
                apply(state, correction, selected)
            except StaleError as error:
                state.stale.append(error.finding(correction))
    return state


def _names(draft: Draft) -> list[str]:
    if not draft.name:
        return []
    own = with_qualifier(draft.name.text, draft.qualifier)
    return [own, *draft.replaced_names, draft.name.text, *draft.name.aliases]


def _only(selected: list[Draft]) -> Draft:
    if len(selected) > 1:
        raise StaleError(f'the rule has {len(selected)} differing texts; add a "quote" from the one that is meant')
    return selected[0]


def _split(state: Corrected, correction: Correction, selected: list[Draft]) -> None:
    draft = _only(selected)
    if correction.text("at"):
        # An earlier split may have moved these words into an entry of their own.
        pieces = [draft, *(other for other in state.drafts if other.cut_from is draft)]
        index, first, rest = cut_entry(
            [piece.entry for piece in pieces], correction.text("at"), correction.text("name")
        )
        pieces[index].entry = first
        new = Draft.of(rest)
        new.cut_from = draft
        state.drafts.insert(state.drafts.index(pieces[index]) + 1, new)
        draft = new
    if correction.text("name"):
        _rename(state, draft, correction.text("name"))
        draft.old_slugs = []
    draft.qualifier = correction.text("qualifier") or None


def _drop(state: Corrected, correction: Correction, selected: list[Draft]) -> None:
    for draft in selected:
        if draft in state.drafts:
            state.drafts.remove(draft)
            state.dropped.append((draft.entry, correction.text("reason") or "dropped by a correction"))


def _name(state: Corrected, correction: Correction, selected: list[Draft]) -> None:
    if state.renamed.intersection(selected):
        raise StaleError("an earlier [[name]] has already named this entry")
    state.renamed.update(selected)
    for draft in selected:
        _rename(state, draft, correction.text("name"))


def _rename(state: Corrected, draft: Draft, heading: str) -> None:
    name = parse_heading(heading)
    draft.old_slugs.append(draft.slug)
    if draft.name:
        if fold(draft.name.text) != fold(name.text):
            draft.replaced_names.append(draft.name.text)
        name = replace(
            name,
            parameter=name.parameter or draft.name.parameter,
            formerly=draft.name.formerly + name.formerly,
            tags=draft.name.tags + name.tags,
        )
    draft.name, draft.named_by = name, "curated"
    for other in state.drafts:
        if other.named_by == "inferred" and other.key == draft.key:
            other.name = other.named_by = None  # a person's word outranks a guess


def _alias(state: Corrected, correction: Correction, selected: list[Draft]) -> None:
    for draft in selected:
        if not draft.name:
            raise StaleError("the entry has no name yet; give it one with [[name]]")
        draft.name = replace(
            draft.name,
            aliases=draft.name.aliases + correction.table.texts("aliases"),
            formerly=draft.name.formerly + correction.table.texts("formerly"),
        )


def _nest(state: Corrected, correction: Correction, selected: list[Draft]) -> None:
    draft = _only(selected)
    parent, depth = state.before.named(correction.text("under"))[0], 1
    while parent in state.nested_in:
        parent, depth = state.nested_in[parent], depth + 1
    if parent is draft or draft not in state.drafts:
        raise StaleError("an entry cannot be nested under itself, or twice")
    entry = draft.entry
    lead = tuple(Paragraph(text) for text in (entry.flavour, entry.summary) if text)
    deeper = tuple(replace(section, depth=section.depth + depth) for section in entry.sections)
    if draft.name:
        anchor = next(entry.all_passages()).runs[0]
        heading = Text((Run(draft.name.text, anchor.source, anchor.start, anchor.start),))
        added = (
            Section(heading if draft.named_by != "heading" else entry.heading or heading, lead + entry.body, depth),
            *deeper,
        )
        parent.entry = replace(parent.entry, sections=parent.entry.sections + added)
    else:
        parent.entry = replace(
            parent.entry, body=parent.entry.body + lead + entry.body, sections=parent.entry.sections + entry.sections
        )
    parent.sources += draft.sources
    parent.records += draft.records
    parent.old_slugs += [draft.slug, *draft.old_slugs]
    state.drafts.remove(draft)
    state.nested_in[draft] = parent


def _table(state: Corrected, correction: Correction, selected: list[Draft]) -> None:
    draft = _only(selected)
    draft.entry = mark_cells(draft.entry, correction.table.texts("rows"))


def _wording(state: Corrected, correction: Correction, selected: list[Draft]) -> None:
    draft = _only(selected)
    every = bool(correction.table.get("every", bool))
    draft.entry = reword(draft.entry, correction.text("old"), correction.text("new"), every)


_APPLY: dict[str, Callable[[Corrected, Correction, list[Draft]], None]] = {
    "split": _split,
    "drop": _drop,
    "name": _name,
    "alias": _alias,
    "table": _table,
    "wording": _wording,
    "nest": _nest,
}
