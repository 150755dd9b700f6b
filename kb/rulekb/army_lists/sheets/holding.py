"""The texts that a selection has, with the figures and the rules that only some armies would give it."""

from collections.abc import Iterable, Iterator

from rulekb.army_lists.evaluating.army import Node
from rulekb.army_lists.evaluating.choices import Layered, Writing
from rulekb.army_lists.evaluating.conditions import applied, modifiers_for
from rulekb.army_lists.evaluating.values import is_hidden, name_of, written_hidden
from rulekb.model.datasheet import Held, Varying, Ways, not_worked_out
from rulekb_ingest.model.entry import RULE
from rulekb_ingest.model.modifiers import ALWAYS

from .setting import Setting, Within, simplest


def alternatives(
    setting: Setting, node: Node, field: str, written: str, text: Layered | None = None, within: Within = "anywhere"
) -> dict[str, Ways]:
    """The other values that a field can have, each with what would bring it about."""
    modifiers = modifiers_for(node, field, text)
    found: dict[str, Ways] = {}
    if not modifiers:
        return found
    now = applied(written, modifiers)
    for gate, asker in {modifier.gate: asker for modifier, asker in modifiers if modifier.gate != ALWAYS}.items():
        if (other := applied(written, modifiers, gate)) != now and (ways := setting.ways(asker, gate, within)):
            found[other] = simplest(found.get(other, ()) + ways)
    return found


def ways_to_show(setting: Setting, node: Node, text: Layered | None = None, within: Within = "anywhere") -> Ways:
    """Of something that is hidden."""
    written = written_hidden(text or node.choice)
    if found := alternatives(setting, node, "hidden", written, text, within).get("false"):
        return found
    # Several modifiers may hide it at once, and then all must cease to.
    modifiers = modifiers_for(node, "hidden", text)
    hiding = [(own, asker) for own, asker in modifiers if applied("", [(own, asker)]) == "true"]
    each = [setting.ways(asker, own.gate, within) for own, asker in hiding]
    is_enough = len(hiding) > 1 and all(each) and applied(written, set(modifiers).difference(hiding)) == "false"
    return (tuple(dict.fromkeys(name for ways in each for name in ways[0])),) if is_enough else ()


def held_now(node: Node, writing: Writing) -> Held:
    text, known = writing.text, node.army.choices.fixed_texts
    if text.modifiers or node.army.senders:
        return _held(node, text)
    if text.target not in known:
        known[text.target] = _held(node, text)
    return known[text.target]


def _held(node: Node, text: Layered) -> Held:
    entry = text.target.entry
    assert entry
    has_stats = entry.kind != RULE and entry.has_stats
    ids = {field.type_id: field for field in entry.fields} if has_stats else {}
    cells = []
    for id_, label, written in text.target.cells if has_stats else ():
        if modifiers := modifiers_for(node, id_, text):
            value = applied(written, modifiers)
            # A cell that no modifier changes keeps the form in which its own page has it.
            cells.append((label, str(ids[id_].value) if value == written and id_ in ids else value))
        elif id_ in ids:
            cells.append((label, str(ids[id_].value)))
    return Held(entry.link_id, name_of(node, text), has_stats, tuple(cell for cell in cells if cell[1]))


def held_by(setting: Setting, node: Node, writings: Iterable[Writing]) -> Iterator[Held]:
    """What the unit's own options would bring is told with those options."""
    for writing in writings:
        hidden = [own for own in (writing.text, *writing.groups) if is_hidden(node, own)]
        needs = [ways_to_show(setting, node, own, within="army") for own in hidden]
        if all(needs):
            held = held_now(node, writing)
            varies = (
                tuple(_varying(setting, node, writing.text))
                if held.has_stats and (writing.text.modifiers or writing.text.relative)
                else ()
            )
            yield held._replace(needs=needs[0] if needs else (), varies=varies) if needs or varies else held


def _varying(setting: Setting, node: Node, text: Layered) -> Iterator[Varying]:
    for id_, label, written in text.target.cells:
        if id_ in text.modifiers:
            found = alternatives(setting, node, id_, written, text, within="army")
            yield from (Varying(label, value, ways) for value, ways in found.items())
        if id_ in text.unknown_fields:
            yield not_worked_out(label)
