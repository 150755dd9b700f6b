"""The words for what a revision did to a rule or a clause."""

from collections.abc import Sequence

from rulekb.history.timeline import RENUMBERED, Event
from rulekb.model.revision import CURRENT


def event_line(event: Event) -> str:
    if event.status == RENUMBERED:
        return f"renumbered from {event.was} to {event.number}"
    number = f" as {event.number}" if event.number and event.status == "added" else ""
    was = [f"it was {earlier}" for earlier in (event.formerly, event.was) if earlier]
    return "; ".join([event.status + number, *was])


def last_change(events: Sequence[Event]) -> str:
    """Renumbering is told only where nothing else happened."""
    changes = [event for event in events if event.status != RENUMBERED and not event.is_earliest]
    last = (changes or events)[-1]
    when = "the current revision" if last.revision.id == CURRENT else last.revision.title
    if last.is_earliest:
        return f"Unchanged since {when}"
    what = {"added": "Added", RENUMBERED: "Renumbered"}.get(last.status, "Last changed")
    return f"{what} in {when}"
