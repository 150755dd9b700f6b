"""What army-list data adds to an edition: the books that print a rule, and the units and weapons that use it."""

from collections import defaultdict
from collections.abc import Iterable

from rulekb.language.names import sort_key
from rulekb.model.rule import User
from rulekb_ingest.model.entry import Entry, Use
from rulekb_ingest.model.reading import Reading


class Catalogues:
    """Only a link's target id counts, and only within its edition: ids are reused between game systems."""

    def __init__(self, readings: list[Reading]) -> None:
        self._books = {id_: title for reading in readings for id_, title in reading.books.items()}
        self._ids = {entry.link_id for reading in readings for entry in reading.entries}
        self._uses: dict[str, list[Use]] = defaultdict(list)
        for reading in readings:
            for use in reading.uses:
                self._uses[use.target].append(use)

    def books(self, records: Iterable[Entry]) -> tuple[str, ...]:
        found = (", ".join(filter(None, (self._books.get(entry.book_id), entry.book))) for entry in records)
        return tuple(dict.fromkeys(filter(None, found)))

    def users(self, records: Iterable[Entry]) -> tuple[User, ...]:
        found = set()
        for use in (use for entry in records if entry.link_id for use in self._uses.get(entry.link_id, ())):
            owners = self._uses.get(use.group) if use.group else None
            found |= {User(owner.user, owner.is_unit, use.value) for owner in owners or [use] if owner.user}
        return tuple(sorted(found, key=lambda user: (sort_key(user.name), user.name, user.is_unit, user.value or "")))

    def dangling(self) -> list[Use]:
        return [use for target, uses in self._uses.items() if target not in self._ids for use in uses if use.is_rule]
