"""Every rule with its references and its lineage, and the ways to look them up."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from rulekb.language.cited_numbers import Numbers, typed_number
from rulekb.language.names import fold, split_qualifier
from rulekb.model.amendment import Amendment
from rulekb.model.edition import Edition
from rulekb.model.lineage import Counterparts, Lineage
from rulekb.model.reference import Reference
from rulekb.model.rule import Rule, outside_books
from rulekb.project.opening import Project
from rulekb_ingest.files.cores import meanwhile
from rulekb_ingest.model.errors import InputError, did_you_mean

from .dependencies import Dependencies
from .families import find_families


def _no_counterparts() -> Counterparts:
    return Counterparts([], [], {})


class RuleGraph:
    def __init__(
        self,
        project: Project,
        rules: dict[str, list[Rule]],
        references: list[Reference],
        find_counterparts: Callable[[], Counterparts] = _no_counterparts,
        amendments: Sequence[Amendment] = (),
    ) -> None:
        """Pairing the editions is slow, so it waits until something asks for a counterpart."""
        self.project, self.editions, self.vocabulary = project, project.editions, project.vocabulary
        self.by_edition = rules  # those in force, of which some may be a base's
        self.rules = tuple(rule for edition, members in rules.items() for rule in members if rule.edition == edition)
        self.by_id = {rule.id: rule for members in rules.values() for rule in members}
        self.all_references = references  # of written pages too
        self.references = tuple(reference for reference in references if reference.source in self.by_id)
        self._find_counterparts = find_counterparts
        self.by_data_id = {
            (id_, key): rule for id_, members in rules.items() for rule in members for key in rule.listing.ids
        }
        self._outgoing: dict[str, list[Reference]] = defaultdict(list)
        self._incoming: dict[str | None, list[Reference]] = defaultdict(list)
        self._numbers: dict[str, Numbers] = {}
        self._dependencies: dict[str, Dependencies] = {}
        for reference in self.references:
            self._outgoing[reference.source].append(reference)
            self._incoming[reference.target].append(reference)
        self.amendments = amendments
        self._amendments: dict[str, list[Amendment]] = defaultdict(list)
        for amendment in self.amendments:
            for id_ in amendment.rules:
                self._amendments[id_].append(amendment)

    @cached_property
    def paired(self) -> Counterparts:
        return self._find_counterparts()

    @contextmanager
    def pairing_meanwhile(self) -> Iterator[None]:
        """On another core."""
        if "paired" in vars(self):
            yield
            return
        here = self._find_counterparts
        with meanwhile(here) as self._find_counterparts:
            try:
                yield
                self.paired  # noqa: B018
            finally:
                self._find_counterparts = here

    @cached_property
    def lineage(self) -> tuple[Lineage, ...]:
        return tuple(self.paired.lineage)

    @cached_property
    def _links(self) -> dict[str, list[Lineage]]:
        links = defaultdict(list)
        for link in self.lineage:
            links[link.old].append(link)
            links[link.new].append(link)
        return links

    def amendments_of(self, rule: Rule) -> list[Amendment]:
        """With those that it inherits. A rule that was written anew has none of its base's."""
        beneath = self.by_id.get(rule.inherited_from or rule.replaces or "")
        keeps_them = beneath and beneath.entry.place == rule.entry.place
        return [*(self.amendments_of(beneath) if beneath and keeps_them else ()), *self._amendments.get(rule.id, ())]

    def edition(self, id: str) -> Edition:
        for edition in self.editions:
            if edition.id == id:
                return edition
        raise InputError(
            f'{self.project.settings_path}: there is no edition "{id}".{did_you_mean(id, self.by_edition)}'
        )

    def rule(self, id: str) -> Rule:
        if id not in self.by_id:
            raise InputError(f'There is no rule with the id "{id}".{did_you_mean(id, self.by_id)}')
        return self.by_id[id]

    def rules_in(self, edition: str) -> tuple[Rule, ...]:
        return tuple(self.by_edition[self.edition(edition).id])

    def find(self, name: str, edition: str | None = None) -> tuple[Rule, ...]:
        """The rules that go by a name, an alias, a former name or an id, in any spelling."""
        found = self._by_name.get(fold(name)) or self._by_name.get(fold(split_qualifier(name)[0]), [])
        found = [self.by_id[name]] if name in self.by_id else found
        return tuple(rule for rule in found if edition is None or self.in_force(rule, edition) is rule)

    def in_force(self, rule: Rule, edition: str) -> Rule | None:
        """The rule itself if the edition has it; or else what stands for it there, if that edition inherits it."""
        if rule.edition == self.edition(edition).id:
            return rule
        base = self.edition(edition).base
        inherited = self.in_force(rule, base) if base in self.by_edition and base else None
        return inherited and self._successors[edition].get(self.original(inherited).id)

    def original(self, rule: Rule) -> Rule:
        """The rule whose words it has."""
        source = self.by_id.get(rule.inherited_from or "")
        return self.original(source) if source else rule

    @cached_property
    def _successors(self) -> dict[str, dict[str, Rule]]:
        """For each edition with a base, by the id of the original."""
        return {
            own.id: {
                (rule.replaces if rule.edition == own.id else None) or self.original(rule).id: rule
                for rule in self.by_edition[own.id]
            }
            for own in self.editions
            if own.base
        }

    def numbers(self, edition: str) -> Numbers:
        if edition not in self._numbers:
            self._numbers[edition] = Numbers(self.rules_in(edition), self.vocabulary)
        return self._numbers[edition]

    def numbered(self, typed: str, editions: Iterable[str]) -> list[tuple[Rule, str]]:
        """In each edition that has it, the rule that holds a number which a person typed, and that number."""
        number = typed_number(typed)
        return [found for edition in editions if number and (found := self.numbers(edition).find(number))]

    def namesakes(self, rule: Rule) -> list[Rule]:
        """The other entries of its edition that have its very name: variants, and those of other kinds."""
        same_name = self._by_name.get(fold(rule.name), []) if rule.name else []
        here = (other for other in same_name if other.edition == rule.edition and other is not rule)
        return [
            other
            for other in here
            if fold(other.name or "") == fold(rule.name or "") and (other.listing.homes or other.fields)
        ]

    @cached_property
    def _by_name(self) -> dict[str, list[Rule]]:
        found: dict[str, list[Rule]] = defaultdict(list)
        for rule in self.rules:
            own = [rule.name, rule.title, split_qualifier(rule.name)[0]] if rule.name else []
            for key in dict.fromkeys(map(fold, (*own, *rule.aliases, *rule.formerly, *rule.replaced_names))):
                found[key].append(rule)
        return found

    def rules_named(self, name: str, editions: Iterable[str]) -> list[Rule]:
        """As `find`, for a name that a person typed: if no rule has it, the error offers the nearest."""
        ids = list(dict.fromkeys(editions))
        if found := list(dict.fromkeys(rule for id_ in ids for rule in self.find(name, id_))):
            return found
        if numbered := self.numbered(name, ids):
            return [rule for rule, _ in numbered]
        names = [rule.name for id_ in ids for rule in self.by_edition[id_] if rule.name]
        how = "numbered" if typed_number(name) else "called"
        raise InputError(f'No rule is {how} "{name}" in {", ".join(ids)}.{did_you_mean(name, names)}')

    def references_from(self, rule: Rule) -> Sequence[Reference]:
        return self._outgoing.get(rule.id, ())

    def references_to(self, rule: Rule) -> Sequence[Reference]:
        return self._incoming.get(rule.id, ())

    def citing(self, rule: Rule) -> list[Rule]:
        """The other rules that cite this one."""
        sources = dict.fromkeys(reference.source for reference in self.references_to(rule))
        return [self.by_id[source] for source in sources if source != rule.id]

    def counterparts(self, rule: Rule) -> list[tuple[Rule, Lineage]]:
        """The rule in other editions, each with the link that says why."""
        links = self._links.get(rule.id, ())
        found = [(self.by_id[link.new if link.old == rule.id else link.old], link) for link in links]
        return sorted(found, key=lambda pair: (list(self.by_edition).index(pair[0].edition), pair[1].debatable))

    def with_counterparts(self, rules: Collection[Rule]) -> list[Rule]:
        """These rules and their undisputed counterparts, oldest edition first."""
        others = (other for rule in rules for other, link in self.counterparts(rule) if not link.debatable)
        wanted = {*rules, *others}
        return [rule for rule in self.rules if rule in wanted]

    def faction_pairs(self, old: str, new: str) -> list[tuple[str, str]]:
        """The factions of two editions that are one army, in either direction."""
        backwards = ((b, a) for a, b in self.paired.factions.get((new, old), ()))
        return sorted([*self.paired.factions.get((old, new), ()), *backwards])

    def families(self) -> list[list[Rule]]:
        return find_families(self.rules, self.lineage)

    def dependencies(self, edition: str) -> Dependencies:
        if edition not in self._dependencies:
            rules = self.rules_in(edition)
            # A whole book has a heading for every topic, so there a name in passing is no dependency.
            references = [
                reference
                for rule in outside_books(rules)
                for reference in self.references_from(rule)
                if reference.explicit or not rule.entry.in_whole_book
            ]
            self._dependencies[edition] = Dependencies(len(rules), references)
        return self._dependencies[edition]


def known_names(what: str, typed: Iterable[str], known: set[str]) -> set[str]:
    chosen = set()
    for name in typed:
        if not (found := {other for other in known if fold(other) == fold(name)}):
            raise InputError(f'There is no {what} "{name}".{did_you_mean(name, sorted(known))}')
        chosen |= found
    return chosen
