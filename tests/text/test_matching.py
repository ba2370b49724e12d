from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.storage.derived.keyword import KeywordIndex
from explorer.text.matching import number_forms

WORDS = "a A I T s it's of who NO vitamin model models analysis policies Café C++ 语 x2 3.5 α-helix Straße is use"


def has(text, phrase):
    """Whether the keyword index finds the phrase in a paper with this title."""
    db = SimpleNamespace(keys=lambda: np.array([1]), last_key=lambda: 1, texts=lambda _: {1: (text, "Abstract")})
    return KeywordIndex.of(db, None).containing(phrase).tolist() == [1]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=8), st.data())
def test_any_run_of_a_text_s_words_is_found(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    run = words[start : data.draw(st.integers(start + 1, len(words)))]

    assert has(" ".join(words), " ".join(run).lower())


@pytest.mark.parametrize(
    ("phrase", "text"),
    [("art", "smart artists"), ("a a", "ba a"), ("rl", "world"), ("é", "café"), ("model", "modeling")],
)
def test_part_of_a_word_is_not_a_match(phrase, text):
    assert not has(text, phrase)
    assert has(f"{text} {phrase}", phrase)


def test_a_phrase_does_not_run_from_the_title_into_the_abstract():
    assert has("Painting", "abstract")
    assert not has("Painting", "painting abstract")


@pytest.mark.parametrize(("one", "many"), [("model", "models"), ("policy", "policies"), ("loss", "losses")])
def test_singular_and_plural_find_each_other(one, many):
    assert many in number_forms(one)
    assert one in number_forms(many)


def test_a_common_word_is_not_taken_for_another_s_singular_or_plural():
    assert not {"new", "as", "is"} & (number_forms("news") | number_forms("a") | number_forms("i"))
