import re

from rulekb_ingest.evidence.sentences import (
    first_sentence,
    sentence_before,
    sentence_count,
    split_sentences,
    starts_sentence,
)

TEXT = 'Roll 1.5 dice, e.g. Brace. "Then wait." Note: Glide\nFall.'


def test_every_question_about_sentences_has_the_same_answer():
    sentences = ["Roll 1.5 dice, e.g. Brace.", '"Then wait."', "Note: Glide", "Fall."]
    assert (split_sentences(TEXT), sentence_count(TEXT), first_sentence(TEXT)) == (sentences, 4, sentences[0])
    capitals = list(re.finditer(r"[A-Z]\w+", TEXT))
    assert [word[0] for word in capitals if not starts_sentence(TEXT, word.start())] == ["Brace"]
    assert [sentence_before(TEXT, word.start()) for word in capitals] == ["", "Roll 1.5 dice, e.g. ", '"', "", "", ""]
