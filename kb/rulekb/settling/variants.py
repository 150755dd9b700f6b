"""Parts the drafts of one name into rules: the common one, and each unit's or faction's own version."""

from dataclasses import dataclass, replace

from rulekb.model.datasheet import Home
from rulekb_ingest.model.entry import UNIT

from .draft import Draft


@dataclass
class Variant:
    drafts: list[Draft]  # the first is the rule's text; the others are in the same place, and conflict with it
    label: str | None = None  # whose it is
    leads: bool = True  # it has the name's plain address


def variants_of(namesakes: list[Draft]) -> list[Variant]:
    """The commonest leads; of equals, the one that was read first."""
    by_home: dict[object, list[Draft]] = {}
    for draft in sorted(namesakes, key=lambda draft: draft.home.rank):
        stands_alone = (draft.kind == UNIT and draft.homes) or draft.home.is_conditional
        by_home.setdefault(draft if stands_alone else replace(draft.home, is_library=False), []).append(draft)
    groups = list(by_home.values())
    if len(groups) == 1:
        return [Variant(groups[0])]
    labels = _labels([group[0].home for group in groups])
    return [Variant(group, label, group is groups[0]) for group, label in zip(groups, labels, strict=True)]


def _labels(homes: list[Home]) -> list[str | None]:
    """The fewest words that tell each home from the others."""
    choices = [_ways_to_name(home) for home in homes]
    labels: list[str | None] = []
    for own in choices:
        others = {name for other in choices if other is not own for name in other}
        labels.append(next((name for name in own if name not in others), own[-1] if own else None))
    return labels


def _ways_to_name(home: Home) -> list[str]:
    parts = [part for part in (home.unit, home.holder, home.faction) if part]
    if home.is_conditional:
        return [f"{part}, in some armies" for part in parts] or ["in some armies"]
    return [*parts, ", ".join(dict.fromkeys(parts))] if parts else []
