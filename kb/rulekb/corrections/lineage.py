"""The corrections that state, or deny, that rules of two editions correspond."""

from itertools import product

from ..model import Finding, Lineage, Rule
from .schema import Correction
from .selecting import StaleError, rule_selector


def stated_lineage(
    rules: dict[str, list[Rule]], corrections: list[Correction]
) -> tuple[list[Lineage], set[tuple[str, str]], list[Finding]]:
    """The stated links, the pairs that must not be linked, and the corrections that no longer fit."""
    wanted = [correction for correction in corrections if correction.kind == "lineage"]
    selectors = {edition: rule_selector(members) for edition, members in rules.items()} if wanted else {}
    links, unrelated, stale = [], set(), []
    for correction in wanted:
        try:
            sides = [
                [
                    selectors[address.partition("/")[0]].named(address.partition("/")[2])[0]
                    for address in correction.table.texts(side)
                ]
                for side in ("old", "new")
            ]
        except StaleError as error:
            stale.append(error.finding(correction))
            continue
        relation, debatable = correction.text("relation"), bool(correction.table.get("debatable", bool))
        for pair in product(*sides):
            old, new = sorted(pair, key=lambda rule: list(rules).index(rule.edition))
            if old.edition == new.edition:
                correction.table.fail('"old" and "new" must be in different editions.')
            if relation == "unrelated":
                unrelated.add((old.id, new.id))
            else:
                note = correction.text("note") or None
                links.append(Lineage(old.id, new.id, "curated", note, relation == "false-friend", debatable))
    return links, unrelated, stale
