"""What rule texts mean: names, rules, references, lineage, diffs and checks.

The names here are the public API, and all modules are internal. `pipeline.py` calls the stages in order.
"""

from typing import TYPE_CHECKING

from rulekb_ingest.model.errors import InputError
from rulekb_ingest.model.source import Place

from .model.diff import Difference, Value
from .model.edition import Edition
from .model.finding import Finding
from .model.lineage import Lineage
from .model.reference import Reference
from .public.records import Change, Diff, Event, Indirect, Rule

if TYPE_CHECKING:
    from .public.knowledge import KnowledgeBase, load
else:

    def __getattr__(name: str) -> object:
        """These two import every stage, which a command that finds its result in the cache does not need."""
        if name not in ("KnowledgeBase", "load"):
            raise AttributeError(f"module 'rulekb' has no attribute '{name}'")
        from .public import knowledge

        return getattr(knowledge, name)


__all__ = [
    "Change",
    "Diff",
    "Difference",
    "Edition",
    "Event",
    "Finding",
    "Indirect",
    "InputError",
    "KnowledgeBase",
    "Lineage",
    "Place",
    "Reference",
    "Rule",
    "Value",
    "load",
]
