"""The words for a datasheet's options: how many may be taken, and at what price."""

from rulekb.model.datasheet import Option
from rulekb_ingest.model.catalogue import format_number


def count(option: Option) -> str:
    """How many may be taken, unless that goes without saying."""
    if option.maximum == 0:
        return "depends on other choices"
    if option.sort == "group":
        return _choice(option)
    says_nothing = option.sort != "model" and option.maximum == 1
    amount = "" if says_nothing else _amount(option)
    return ", ".join(filter(None, [amount, "default" * option.is_default]))


def _choice(group: Option) -> str:
    low, high = group.minimum, group.maximum
    if not low and not high:
        return ""
    if low == high:
        wanted = f"{low}"
    elif not high:
        wanted = f"{low} or more"
    else:
        wanted = f"{low} to {high}" if low else f"up to {high}"
    paid = "; the cheapest is in the price" if group.points else ""
    return f"choose {wanted}{paid}"


def _amount(option: Option) -> str:
    low, high = option.minimum, option.maximum
    if low == high:
        return f"× {low}"
    if high:
        return f"× {low}–{high}"
    return f"× {low}+" if low else ""


def price(option: Option) -> str:
    """What each one adds. What a unit must have is in its points already."""
    if option.sort == "group" or not option.points or (option.is_fixed and option.minimum == option.maximum):
        return ""
    each = " each" if option.maximum != 1 and option.sort == "model" else ""
    return f"{'+' if option.points > 0 else '−'}{format_number(abs(option.points))}{each}"
