"""A rule's or a clause's history: `rulekb history`."""

from collections.abc import Iterator, Sequence
from typing import Any

from rulekb.compendium import Compendium
from rulekb.history.timeline import RENUMBERED, Event
from rulekb_site.writers.events import event_line
from rulekb_site.writers.terminal import Pen

from .diff_json import value_json
from .diff_text import changed_rows, value_line


def history_json(timelines: Sequence[Sequence[Event]]) -> dict[str, Any]:
    events = [event for timeline in timelines for event in timeline]
    return {
        "history": [
            {
                "edition": event.edition,
                "revision": event.revision.id,
                "status": event.status,
                "name": event.name,
                "number": event.number,
                "values": list(map(value_json, event.values)),
            }
            for event in events
            if event.status != RENUMBERED
        ],
        "renumbered": [
            {"edition": event.edition, "revision": event.revision.id, "old": event.was, "new": event.number}
            for event in events
            if event.was
        ],
    }


def history_text(kb: Compendium, timeline: Sequence[Event], pen: Pen) -> Iterator[str]:
    last = timeline[-1]
    title = " ".join(filter(None, (last.number, last.name)))
    yield f"{pen(title, 'bold', 'cyan')}  {pen(kb.edition(last.edition).title, 'dim')}"
    for event in timeline:
        yield f"{pen(event.revision.title, 'bold')}: {pen(event_line(event))}"
        yield from (value_line(value, pen) for value in event.values if not value.is_minor and value.kind != "part")
        yield from changed_rows(event.rows, pen)
