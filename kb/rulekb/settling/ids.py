"""Turns an edition's finished drafts into rules with ids."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from rulekb.language.names import digest, fold, sort_key
from rulekb.model.rule import Rule

from .catalogues import Catalogues
from .draft import Draft


def rules_with_ids(edition: str, drafts: list[Draft], catalogues: Catalogues) -> list[Rule]:
    """Drafts that still share a name conflict: the first is the rule's text, and the others stand beside it."""
    groups: dict[str, list[Draft]] = {}
    for draft in drafts:
        words = "" if draft.key else " ".join(text.plain for text in draft.entry.all_passages())
        groups.setdefault(draft.key or f" {words}", []).append(draft)
    uses = Counter(group[0].slug.casefold() for group in groups.values())
    # Rivals for one address all get a suffix, so that none depends on order.
    slugs = {
        key: group[0].slug + (f"-{digest(key, 6)}" if uses[group[0].slug.casefold()] > 1 else "")
        for key, group in groups.items()
    }
    for draft in drafts:
        if draft.name and any(entry.aliases for entry in draft.records):
            # Data files also list the rules that a rule mentions.
            draft.name = replace(draft.name, aliases=tuple(a for a in draft.name.aliases if fold(a) not in groups))
    taken = set(slugs.values())
    tagging = {draft.entry.place.file for draft in drafts if draft.entry.tags or (draft.name and draft.name.tags)}
    rules = []
    for key, group in groups.items():
        old_slugs = sorted({slug for draft in group for slug in draft.old_slugs} - taken)
        taken.update(old_slugs)
        rules.append(_rule(edition, slugs[key], old_slugs, group, catalogues, tagging))
    return sorted(rules, key=lambda rule: (rule.name is None, sort_key(rule.name or ""), rule.id))


def _rule(
    edition: str, slug: str, old_slugs: list[str], group: list[Draft], catalogues: Catalogues, tagging: set[str]
) -> Rule:
    first = group[0]
    names = [draft.name for draft in group if draft.name]
    tags = [str(tag) for draft in group for tag in draft.entry.tags] + [tag for name in names for tag in name.tags]
    groups = [str(name) for draft in group for name in draft.entry.groups]
    records = [entry for draft in group for entry in draft.records]
    return Rule(
        id=f"{edition}/{slug}",
        edition=edition,
        name=first.name.text if first.name else None,
        named_by=first.named_by,
        parameter=next((name.parameter for name in names if name.parameter), None),
        qualifier=first.qualifier,
        aliases=_distinct(alias for name in names for alias in name.aliases),
        formerly=_distinct(former for name in names for former in name.formerly),
        tags=_distinct(groups + tags),
        own_tags=_distinct(tags) if tags or first.entry.place.file in tagging else None,
        sources=tuple(dict.fromkeys(place for draft in group for place in draft.sources)),
        entry=first.entry,
        conflicts=tuple(draft.entry for draft in group[1:]),
        replaced_names=_distinct(name for draft in group for name in draft.replaced_names),
        old_ids=tuple(f"{edition}/{old}" for old in old_slugs),
        books=catalogues.books(records),
        users=catalogues.users(records),
    )


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(fold(name), name)
    return tuple(first.values())
