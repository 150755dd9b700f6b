"""Keeps apart the namesakes in a vault's chapters: each class's file has its own "Gear"."""

from collections import defaultdict

from rulekb.language.names import fold

from .draft import Draft


def qualify_by_chapter(drafts: list[Draft]) -> None:
    """A note keeps the plain name. So do namesakes that all say the same."""
    namesakes: dict[tuple[str, str | None], list[Draft]] = defaultdict(list)
    for draft in drafts:
        if draft.name and (draft.entry.chapter_file or draft.entry.is_note):
            namesakes[fold(draft.name.text), draft.qualifier].append(draft)
    for group in namesakes.values():
        if len(group) == 1 or len({draft.entry.whole_text() for draft in group}) == 1:
            continue
        for draft in (draft for draft in group if draft.entry.chapter_file):
            draft.qualifier = ", ".join(filter(None, (draft.entry.chapter_file, draft.qualifier)))
