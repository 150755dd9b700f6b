"""A compared sentence as HTML. A large site has a hundred thousand, which is too many for a template's macros."""

import html
from collections.abc import Iterable

from markupsafe import Markup

from rulekb.model.diff import Phrase


def one_side(phrases: Iterable[Phrase], is_new: bool) -> Markup:
    pieces = []
    for phrase in phrases:
        words = html.escape(phrase.new if is_new else phrase.old)
        if not (phrase.changed and words):
            pieces.append(words)
        elif phrase.is_sweeping:
            pieces.append(f'<span class="rk-swept">{words}</span>')
        else:
            pieces.append(_marked("ins" if is_new else "del", words, phrase))
    return Markup("".join(pieces))


def merged(phrases: Iterable[Phrase]) -> Markup:
    """The old side can be made of it again, with each `data-old` in place of its words."""
    pieces = []
    for phrase in phrases:
        new = html.escape(phrase.new)
        old = new if phrase.old == phrase.new else html.escape(phrase.old)
        if not phrase.changed:
            pieces.append(new if old == new else f'<span data-old="{old}">{new}</span>')
        elif phrase.is_sweeping:
            pieces.append(f'<span class="rk-swept" title="Before: {old or "nothing"}" data-old="{old}">{new}</span>')
        else:
            pieces += [_marked("del", old, phrase), _marked("ins", new, phrase)]
    return Markup("".join(pieces))


def _marked(tag: str, words: str, phrase: Phrase) -> str:
    key = " class=rk-key" * phrase.has_value
    return f"<{tag}{key}>{words}</{tag}>" if words else ""
