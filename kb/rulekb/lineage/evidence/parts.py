"""Pairs the parts of two subjects that are one: a unit's models, and a weapon's modes."""

import re
from collections.abc import Container, Mapping
from itertools import product

from rapidfuzz import fuzz

from rulekb.matching import Matcher
from rulekb.model.rule import Rule

from .likeness import Words, name_words
from .scales import Scales
from .subjects import Subject, mode_name

_LIKE_MODELS, _LIKE_MODES = 0.35, 0.75


def paired_models(
    old: Subject,
    new: Subject,
    later: Mapping[Subject, list[Subject]],
    unrelated: Container[tuple[str, str]],
    scales: Scales,
) -> list[tuple[Subject, Subject]]:
    """By name and stats, and then by how many of each there are."""
    matcher = Matcher(old.models, new.models)
    matcher.take((a, b) for a in old.models for b in later.get(a, ()) if b in new.models and a.words == b.words)
    pairs = [(a, b) for a, b in product(old.models, new.models) if (a.first.id, b.first.id) not in unrelated]
    ranked = []
    for a, b in pairs:
        role = _role(old.models[a]) == _role(new.models[b])
        first, second = _own_words(a, old), _own_words(b, new)
        name = scales.names.likeness(first, second) if first and second else float(first == second)
        stats = scales.like_figures(a.first, b.first)
        if name >= _LIKE_MODELS or (role and stats >= _LIKE_MODELS) or len(pairs) == 1:
            ranked.append((-name - stats / 2 - role / 2, a, b))
    matcher.by_rank(ranked)
    return list(matcher.later.items())


def paired_modes(
    before: list[Rule], after: list[Rule], linked: Container[Rule], known: Container[tuple[Rule, Rule]], scales: Scales
) -> list[tuple[Rule, Rule]]:
    """Further pairs, beside those that are `known`."""
    matcher = Matcher(*([own for own in side if own not in linked] for side in (before, after)))
    matcher.by_key(lambda mode: frozenset(name_words(mode_name(mode))))
    alike = ((_named_alike(a, b), a, b) for a, b in product(matcher.lost, matcher.gained))
    matcher.by_rank((-name - scales.like_figures(a, b) / 4, a, b) for name, a, b in alike if name >= _LIKE_MODES)
    # "(1)" and "(2)" may have become "(Short)" and "(Long)", and "(Shooting)" a line of another kind.
    rest = sorted(matcher.lost, key=_figures), sorted(matcher.gained, key=_figures)
    if len(rest[0]) == len(rest[1]) and any(all(map(_is_nameless, side)) for side in rest):
        matcher.take(zip(*rest, strict=True))
    # Data may have a mode twice.
    paired = [*matcher.later.items(), *(pair for pair in product(before, after) if pair in known)]
    names = {(mode_name(a), mode_name(b)) for a, b in paired}
    copies = [*product(matcher.lost, after), *product(before, matcher.gained)]
    return [*matcher.later.items(), *((a, b) for a, b in copies if (mode_name(a), mode_name(b)) in names)]


def _role(count: int) -> int:
    """An option, a leader, or the rank and file."""
    return min(count, 2)


def _named_alike(a: Rule, b: Rule) -> float:
    return fuzz.token_set_ratio(*(" ".join(name_words(mode_name(mode))) for mode in (a, b))) / 100


def _is_nameless(mode: Rule) -> bool:
    return mode_name(mode) == mode.kind or not any(map(str.isalpha, mode_name(mode)))


def _figures(mode: Rule) -> list[int]:
    return [int(figure) for field in mode.fields for figure in re.findall(r"\d{1,9}", str(field.value))]


def _own_words(model: Subject, unit: Subject) -> Words:
    return tuple(word for word in model.words if word not in unit.words)
