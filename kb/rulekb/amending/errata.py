"""Applies each erratum to the rule that it means: all of its steps, or none."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from rulekb.army_lists.sheets.facts import standard_bearers
from rulekb.corrections.kinds import AmendmentCorrection
from rulekb.corrections.selecting import quote_pattern
from rulekb.language.names import fold, parse_heading, slug
from rulekb.model.amendment import Alteration, Amendment
from rulekb.model.rule import Rule
from rulekb_ingest.evidence.amending import CLAUSE, opens_with_a_verb
from rulekb_ingest.evidence.vocabulary import Vocabulary, VocabularyPattern
from rulekb_ingest.model.blocks import Paragraph, map_passages, plain_text
from rulekb_ingest.model.entry import Entry
from rulekb_ingest.model.text import Edit
from rulekb_ingest.text.labels import run_in_name

from .book import Book
from .fit import says
from .instructions import UNSURE_OF_ITS_RULE, DoubtError, Spot, Step, place_named, steps_of
from .places import whole
from .rewording import NUMBERED, Rewording
from .splicing import marked_text
from .stats import apply_to_field, field_for
from .targets import Target, Targets, pages_in, pieces_of
from .units import UnitChange, id_in_data, is_of_a_stat

_A_RULE = VocabularyPattern(r"(?i:(?:special )?(?:@rules|@cites|@sorts|entry))")


@dataclass
class _Attempt:
    """What an erratum would make of one rule. Nothing is changed until it is kept."""

    rule: Rule
    rewordings: dict[Rule, Rewording] = field(default_factory=dict)  # a unit's may be of its stat line
    unit: UnitChange | None = None
    removes: bool = False

    @property
    def changes(self) -> list[tuple[Rule, str, str]]:
        found = [(rule, *change) for rule, own in self.rewordings.items() for change in own.changes]
        found += ((self.rule, *change) for change in (self.unit.changes if self.unit else ()))
        return found + [(self.rule, self.rule.entry.whole_text(), "")] * self.removes


class Errata:
    def __init__(
        self, book: Book, headings: list[str], vocabulary: Vocabulary, same_fields: Sequence[str], reprints: set[str]
    ) -> None:
        """`reprints` are the files that are known to have taken in some errata, so that their counts may be off."""
        self._book, self._vocabulary, self._same_fields, self._reprints = book, vocabulary, same_fields, reprints
        self._headings = headings
        self._printed = {slug: rule.entry for slug, rule in book.rules.items()}
        self.targets = Targets(book.rules.values(), headings, vocabulary)

    def settled(self, erratum: Amendment, stated: Sequence[Rule], correction: AmendmentCorrection | None) -> Amendment:
        """`stated` are the rules that the correction names."""
        try:
            steps, doubt = steps_of(erratum.entry.body, self._vocabulary), ""
        except DoubtError as error:
            steps, doubt = [], str(error)
        if not steps and not doubt and (pages_in(erratum.heading) or opens_with_a_verb(erratum.text, self._vocabulary)):
            doubt = "its instruction is not understood"
        if correction and not correction.apply:
            steps, doubt = [], ""
        erratum = replace(erratum, superseded=tuple(step.old for step in steps if step.old and step.action != "add"))
        targets = [Target((rule,)) for rule in stated] or self._targets_of(erratum, steps)
        if not targets:
            return self._added(erratum, steps) or erratum
        targets = [replace(own, rules=tuple(filter(None, map(self._today, own.rules)))) for own in targets]
        rules = [rule for target in targets for rule in target.rules]
        erratum = replace(erratum, clause=targets[0].clause)
        if not rules:
            return erratum
        try:
            if doubt or not steps:
                if not all(says(whole(rule.entry).words, erratum.text) for rule in rules):
                    raise DoubtError(doubt)  # a ruling gives no instruction, and so has none
                return replace(erratum, status="already", rules=tuple(map(self._book.id_of, rules)))
            places = correction.at if correction else ()
            attempts = [own for target in targets for own in self._attempts(erratum, target, steps, places)]
            if sum(bool(own.unit and own.unit.changes) for own in attempts) > 1:
                raise DoubtError("it changes several units")
        except DoubtError as error:
            return replace(erratum, status="shown", rules=tuple(map(self._book.id_of, rules)), doubt=str(error))
        return self._kept(erratum, attempts)

    def _today(self, rule: Rule) -> Rule | None:
        return self._book.rules.get(rule.slug)

    def _targets_of(self, erratum: Amendment, steps: Sequence[Step]) -> list[Target]:
        """By its heading; by a name in its instruction, or in a heading above it; or by the words that it quotes."""
        targets, heading = self.targets, erratum.heading
        above = [str(group) for group in erratum.entry.groups[::-1]]
        if found := list(filter(None, [targets.of(heading, above)])) or targets.several(heading):
            return found
        if number := len(steps) == 1 and steps[0].action == "add" and NUMBERED.match(plain_text(steps[0].new)):
            before = targets.numbered(f"{number['stem']}{int(number['last']) - 1}")
            return [Target(before.rules)] if before else []
        if pieces_of(heading):
            outer = next(filter(None, map(targets.named, above[:1])), None)
            return [Target(tuple(outer), tuple(pieces_of(heading)))] if outer else []
        named = [spot.words for step in steps for spot in step.place[:1] if spot.unit == "part"]
        if target := next(filter(None, map(targets.of, (*named[:1], *above[:1]))), None):
            return [target]
        quoted = [
            quote_pattern(own) for step in steps[:1] for own in (step.old, plain_text(step.new)) if step.old and own
        ]
        on_its_page = targets.on_pages(heading)
        among = on_its_page or (list(self._book.rules.values()) if steps and " " in steps[0].old else [])
        for pattern in quoted:
            if len(having := [rule for rule in among if pattern.search(rule.entry.whole_text())]) == 1:
                return [Target((having[0],), is_sure=False)]
        return [Target(tuple(on_its_page), is_sure=False)] if on_its_page else []

    def _attempts(self, erratum: Amendment, target: Target, steps: Sequence[Step], at: Sequence[str]) -> list[_Attempt]:
        """Of namesakes, only those that its own words bear out."""
        attempts, doubts = [], []
        outer = tuple(spot for name in target.parts for spot in place_named(name, self._vocabulary))
        for rule in target.rules:
            attempt, places = _Attempt(rule), iter(at)
            own = replace(target, is_sure=target.is_sure and len(target.rules) == 1)
            try:
                for step in steps:
                    inner = tuple(
                        spot for spot in step.place if spot not in outer and not self._is_its_name(spot, rule, own)
                    )
                    self._take(attempt, _at(replace(step, place=(*outer, *inner)), places), erratum, own)
                attempts.append(attempt)
            except DoubtError as error:
                doubts.append(error)
        if not attempts:
            raise doubts[0]
        return attempts

    def _is_its_name(self, spot: Spot, rule: Rule, target: Target) -> bool:
        named = self.targets.of(spot.words) if spot.unit == "part" else None
        if not named or named.parts or named.clause not in (None, target.clause):
            return False
        return rule.slug in (own.slug for own in named.rules)

    def _take(self, attempt: _Attempt, step: Step, erratum: Amendment, target: Target) -> None:
        rule = attempt.rule
        if step.action == "delete" and not (step.place or step.old or target.clause):
            if not target.is_sure:
                raise DoubtError(UNSURE_OF_ITS_RULE)
            attempt.removes = True
            return
        lines = self._stat_lines(rule) if is_of_a_stat(step, self._vocabulary) else []
        owners = {fold(spot.words) for spot in step.place if spot.is_owner}
        lines = [own for own in lines if owners <= {fold(own.name or "")}]
        if owners and not lines:
            raise DoubtError("it is about only one of the unit's models, or about another rule")
        with_the_stat = [own for own in lines if field_for(own.entry, replace(step, noun=""), self._same_fields, False)]
        if rule.listing.datasheet and not with_the_stat:
            if owners or not target.is_sure:
                raise DoubtError("it is not certain that it means this unit")
            lists = self._book.army_lists
            attempt.unit = attempt.unit or UnitChange(rule, lists, self.targets.named, self._vocabulary)
            attempt.unit.apply(step)
            return
        if with_the_stat:
            rule = with_the_stat[0]
            if with_the_stat[1:] or (not rule.listing.owner and fold(rule.name or "") != fold(attempt.rule.name or "")):
                raise DoubtError("it is not clear which stat line it changes")
        is_as_printed = not (rule.listing.homes or rule.entry.flavour or rule.entry.place.file in self._reprints)
        printed = self._printed.get(rule.slug, rule.entry)
        fresh = Rewording(
            rule.entry, erratum.entry.place, self._vocabulary, printed, target.clause, is_as_printed, target.is_sure
        )
        rewording = attempt.rewordings.setdefault(rule, fresh)
        if found := field_for(rewording.entry, step, self._same_fields):
            apply_to_field(rewording, found, step)
        elif rule.has_stats and not rule.entry.body:
            raise DoubtError("it is not clear which stat it changes")
        else:
            rewording.apply(step)

    def _stat_lines(self, unit: Rule) -> list[Rule]:
        bearers = standard_bearers(unit.listing.datasheet.unit) if unit.listing.datasheet else []
        ids = {held.link_id for bearer in bearers for held in bearer.held if held.has_stats and not held.needs}
        return (
            [own for own in self._book.rules.values() if own.listing.is_model and ids & {*own.listing.ids}]
            if ids
            else []
        )

    def _kept(self, erratum: Amendment, attempts: Sequence[_Attempt]) -> Amendment:
        book = self._book
        for attempt in attempts:
            if attempt.unit and attempt.unit.changes:
                for given in (book.rules[own.slug] for own in attempt.unit.given if not own.listing.ids):
                    own = book.inherit(given)
                    book.rules[own.slug] = replace(own, listing=replace(own.listing, ids=(id_in_data(own),)))
                book.use(attempt.unit.army_lists)
                book.put(book.rules[attempt.rule.slug], book.rules[attempt.rule.slug])
            for rule, rewording in attempt.rewordings.items():
                if rewording.changes:
                    book.put(replace(rule, entry=rewording.entry), rule)
            if attempt.removes:
                book.remove(attempt.rule)
        rules = (rule for attempt in attempts for rule in (attempt.rule, *attempt.rewordings))
        alterations = tuple(Alteration(book.id_of(rule), *words) for own in attempts for rule, *words in own.changes)
        ids = tuple(dict.fromkeys(map(book.id_of, rules)))
        return replace(erratum, status="applied" if alterations else "already", rules=ids, alterations=alterations)

    def _added(self, erratum: Amendment, steps: Sequence[Step]) -> Amendment | None:
        """Of "Add the following rule", where no rule has its name."""
        if len(steps) != 1 or (step := steps[0]).action != "add" or not _A_RULE(self._vocabulary).fullmatch(step.noun):
            return None
        first, *rest = step.new
        run_in = run_in_name(first.text, self._vocabulary) if isinstance(first, Paragraph) else None
        names = pieces_of(erratum.heading)[-1:]
        if run_in and (run_in[1] or rest):
            heading, body = run_in[0], [*(Paragraph(own) for own in run_in[1:] if own), *rest]
        elif names and not CLAUSE.match(erratum.heading) and plain_text(step.new).endswith("."):
            heading, body = erratum.opening.standing_in(names[0]), [first, *rest]
        else:
            return None
        name, edit = parse_heading(heading.plain), Edit("", erratum.entry.place)
        entry = Entry(heading.place(), heading, map_passages(body, lambda text: marked_text(text, edit)))
        if having := self.targets.named(name.text):
            is_there = all(says(whole(own.entry).words, plain_text(body)) for own in having)
            doubt = "" if is_there else "a rule of that name is there already"
            ids = tuple(map(self._book.id_of, having))
            return replace(erratum, status="already" if is_there else "shown", rules=ids, doubt=doubt)
        id_, edition = f"{erratum.edition}/{slug(name.text)}", erratum.edition
        self._book.put(
            Rule(id_, edition, name.text, "heading", name.parameter, None, name.aliases, (), (), (entry.place,), entry)
        )
        self.targets = Targets(self._book.rules.values(), self._headings, self._vocabulary)
        return replace(erratum, status="applied", rules=(id_,), alterations=(Alteration(id_, "", plain_text(body)),))


def _at(step: Step, places: Iterable[str]) -> Step:
    """A correction's quotation takes the place of the next step's count."""
    counted = [spot for spot in step.place if spot.unit != "part"]
    if not counted or not (words := next(iter(places), None)):
        return step
    unit = "sentence" if counted[-1].unit == "passage" else counted[-1].unit
    return replace(step, place=(Spot(unit, length=counted[-1].length, words=words),))
