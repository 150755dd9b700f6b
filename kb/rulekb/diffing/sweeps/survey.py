"""Looks at all the pairs of two editions before any is described, for what they have in common."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from rulekb.cache import Cache
from rulekb.diffing.align.points import jargon_of
from rulekb.diffing.align.texts import Texts, wording
from rulekb.model.diff import Sweep
from rulekb_ingest.evidence.vocabulary import Vocabulary
from rulekb_ingest.model.entry import Entry

from .evidence import Pair
from .finding import SweepFinder
from .folding import Sweeps

_LARGEST_SURVEY = 1000  # pairs; what was changed throughout shows in a sample of this size


@dataclass(frozen=True)
class Context:
    """What the two editions as wholes say about any pair of their texts."""

    vocabulary: Vocabulary
    sweeps: Sweeps = field(default_factory=Sweeps)
    jargon: frozenset[str] = frozenset()
    texts: dict[tuple[Entry, Entry], Texts] = field(default_factory=dict)  # those that were made on the way
    cache: Cache = field(default_factory=Cache)

    @cached_property
    def key(self) -> Hashable:
        """Equal for two that describe any pair alike."""
        sweeps = self.sweeps
        return self.vocabulary, self.jargon, *map(frozenset, (sweeps.swaps, sweeps.renames.items(), sweeps.lone_names))


def survey(
    texts: Iterable[tuple[str, Entry, Entry]], vocabulary: Vocabulary, cache: Cache
) -> tuple[Context, list[Sweep]]:
    """Each pair comes with its old rule's id. Of very many, an even sample is read, and the counts are scaled up."""
    differing: list[tuple[str, Entry, Entry]] = []
    standing: list[Entry] = []
    for id_, old, new in texts:
        if old.running_text() == new.running_text():
            standing.append(new)
        else:
            differing.append((id_, old, new))

    def read(id_: str, old: Entry, new: Entry) -> Pair:
        """With the id, two rules that are worded alike do not share sentences, and so each has its votes."""
        return cache.hold(lambda: ("pair", id_, wording(old), wording(new)), lambda: Pair(old, new))

    step = len(differing) // _LARGEST_SURVEY + 1
    sample = {(old, new): read(id_, old, new) for id_, old, new in differing[::step]}
    finder = SweepFinder((entry.whole_text() for entry in standing[::step] if sample), len(sample))
    finder.find_names(sample.values())
    finder.find_wordings(list(sample.values()))
    jargon = jargon_of([stems for pair in sample.values() for stems in pair.words.stems])
    table = sorted(finder.table, key=lambda sweep: (-sweep.rules, sweep.old or "", sweep.new or ""))
    context = Context(vocabulary, finder.sweeps, jargon, {key: pair.texts for key, pair in sample.items()}, cache)
    return context, [replace(sweep, rules=sweep.rules * step) for sweep in table]
