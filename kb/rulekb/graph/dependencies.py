"""What the rules of one edition depend on, directly and through each other."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from rulekb.model.reference import Reference

if TYPE_CHECKING:
    import networkx

# A term that this many rules, and this share of them, mention in passing is jargon, not a dependency.
_JARGON_COUNT = 6
_JARGON_SHARE = 0.04
# A rule shows every changed rule that it cites, and those further off until it has this many.
_CAUSES_SHOWN = 3

Route = tuple[str, ...]  # rule ids, each citing the next


class Dependencies:
    def __init__(self, rule_count: int, references: Sequence[Reference]) -> None:
        self._references: dict[str, list[Reference]] = defaultdict(list)
        jargon = _jargon(rule_count, references)
        for reference in references:
            is_needed = not reference.is_optional and not reference.number
            if is_needed and reference.target != reference.source and reference.target not in jargon:
                self._references[reference.source].append(reference)

    def references_from(self, rule: str) -> Sequence[Reference]:
        return self._references.get(rule, ())

    def cited_by(self, rule: str) -> list[str]:
        """The rules of this edition that a rule cites, in the order of its text."""
        cited = self._graph.succ.get(rule, {})
        return [target for target, edge in cited.items() if not edge["broken"]]

    def missing_for(self, rule: str) -> list[str]:
        """The names that a rule cites and its edition lacks."""
        return list(dict.fromkeys(reference.name for reference in self.references_from(rule) if reference.broken))

    def routes_to(self, causes: Iterable[str], through: Iterable[str]) -> dict[str, list[Route]]:
        """For each rule of `through`, the shortest ways along such rules to its nearest causes."""
        causes, through = dict.fromkeys(causes), list(through)
        if not any(reference.target in causes for rule in through for reference in self.references_from(rule)):
            return {}
        import networkx

        citing: networkx.DiGraph[str] = networkx.DiGraph()
        citing.add_edges_from((cited, rule) for rule in through for cited in self._graph.succ.get(rule, ()))
        found: dict[str, list[Route]] = defaultdict(list)
        for cause in filter(citing.has_node, causes):
            _spread(cause, citing, found)
        return {rule: _nearest(routes) for rule, routes in found.items()}

    @cached_property
    def _graph(self) -> "networkx.DiGraph[str]":
        import networkx

        graph: networkx.DiGraph[str] = networkx.DiGraph()
        for reference in chain.from_iterable(self._references.values()):
            if reference.target:
                graph.add_edge(reference.source, reference.target, broken=reference.broken)
        return graph


def _jargon(rule_count: int, references: Sequence[Reference]) -> set[str | None]:
    citing = Counter(target for _, target in {(reference.source, reference.target) for reference in references})
    cited_as_rules = {reference.target for reference in references if reference.explicit}
    limit = max(_JARGON_COUNT, rule_count * _JARGON_SHARE)
    return {target for target, count in citing.items() if count >= limit} - cited_as_rules


def _spread(cause: str, citing: "networkx.DiGraph[str]", found: dict[str, list[Route]]) -> None:
    """Breadth first, and never past a rule that already has enough causes that are as near."""
    import networkx

    routes: dict[str, Route] = {cause: (cause,)}

    def with_room(cited: str) -> Iterator[str]:
        length = len(routes[cited]) + 1
        for rule in citing.successors(cited):
            if cited == cause or sum(len(route) <= length for route in found[rule]) < _CAUSES_SHOWN:
                yield rule

    for cited, rule in networkx.generic_bfs_edges(citing, cause, with_room):
        routes[rule] = (rule, *routes[cited])
        found[rule].append(routes[rule])


def _nearest(routes: list[Route]) -> list[Route]:
    direct = sum(len(route) == 2 for route in routes)
    return sorted(routes, key=len)[: max(direct, _CAUSES_SHOWN)]
