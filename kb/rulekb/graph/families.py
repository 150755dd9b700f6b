"""A family is one rule through all the editions: a connected component of the lineage."""

from collections.abc import Iterable, Sequence

from rulekb.language.names import sort_key
from rulekb.model.lineage import Lineage
from rulekb.model.rule import Rule


def find_families(rules: Sequence[Rule], lineage: Iterable[Lineage]) -> list[list[Rule]]:
    """In A-Z order, with those of one rule last. Debatable links would join half the game into one family."""
    import networkx

    position = {rule.id: index for index, rule in enumerate(rules)}
    graph: networkx.Graph[int] = networkx.empty_graph(len(rules))
    graph.add_edges_from((position[link.old], position[link.new]) for link in lineage if not link.debatable)
    families = [[rules[index] for index in sorted(family)] for family in networkx.connected_components(graph)]
    return sorted(families, key=_order)


def _order(family: list[Rule]) -> tuple[bool, bool, str, str]:
    eldest = family[0]
    return len(family) == 1, eldest.name is None, sort_key(eldest.title), eldest.id
