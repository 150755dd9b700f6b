"""A supplement only adds the rules that an edition's other sources lack."""

from rulekb.language.names import fold

from .draft import Draft


def split_by_gaps(supplements: list[Draft], main: list[Draft]) -> tuple[list[Draft], list[Draft]]:
    """Those that fill a gap, and those that the others cover. A rule that one unit has covers nothing."""
    common = (draft for draft in main if not draft.entry.has_stats and not draft.home.unit)
    known = {key for draft in common if draft.entry.running_text() for key in _keys(draft)}
    covered = [draft for draft in supplements if not draft.qualifier and known & _keys(draft)]
    left_out = set(covered)
    return [draft for draft in supplements if draft not in left_out], covered


def _keys(draft: Draft) -> set[str]:
    return set(map(fold, (draft.name.text, *draft.name.aliases))) if draft.name else set()
