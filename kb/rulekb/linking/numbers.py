"""The references that cite a rule or a clause by its number."""

from collections.abc import Iterable, Iterator

from rulekb.language.cited_numbers import Numbers
from rulekb.model.reference import Reference
from rulekb_ingest.model.blocks import passages
from rulekb_ingest.model.entry import Entry
from rulekb_ingest.model.text import Text


def with_cited_numbers(
    source: str, entries: Iterable[Entry], numbers: Numbers, by_name: Iterable[Reference]
) -> Iterator[Reference]:
    """The title in 'rule 7.1, "General"' is that rule's, so it is not looked up by name as well."""
    taken: dict[Text, list[range]] = {}
    for entry in entries if numbers else ():
        clause_of = {text: clause.number for clause in entry.clauses for text in passages(clause.body)}
        for text in entry.rule_passages():
            for cited in numbers.cited_in(text.plain):
                taken.setdefault(text, []).append(range(cited.start, cited.title_end or cited.end))
                rule, number = numbers.find(cited.number, entry.place.file) or (None, cited.number)
                sections = (str(own.heading) for own in rule.entry.sections if own.number == number) if rule else ()
                yield Reference(
                    source=source,
                    target=rule.id if rule else None,
                    name=cited.number,
                    text=text.plain[cited.start : cited.end],
                    section=next(iter(sections), None),
                    value=None,
                    broken=rule is None,
                    passage=text,
                    start=cited.start,
                    explicit=True,
                    number=number,
                    clause=clause_of.get(text),
                )
    yield from (found for found in by_name if not any(found.start in span for span in taken.get(found.passage, ())))
