import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.text.matching import Phrase, number_forms
from explorer.text.terms import terms_of

WORDS = "a A I T s it's of who NO vitamin model models analysis policies Café C++ 语 x2 3.5 α-helix Straße is use"


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=8), st.data())
def test_any_run_of_a_text_s_words_is_found_and_its_terms_are_in_the_index(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    run = words[start : data.draw(st.integers(start + 1, len(words)))]
    text, phrase = " ".join(words), Phrase(" ".join(run).lower())

    assert phrase.occurs_in(text)
    assert all(group & set(terms_of(text)) for group in phrase.required_terms())


@pytest.mark.parametrize(
    ("phrase", "text"), [("art", "smart artists"), ("a a", "ba a"), ("rl", "world"), ("é", "café")]
)
def test_part_of_a_word_is_not_a_match(phrase, text):
    assert not Phrase(phrase).occurs_in(text)
    assert Phrase(phrase).occurs_in(f"{text} {phrase}")


@pytest.mark.parametrize(("one", "many"), [("model", "models"), ("policy", "policies"), ("loss", "losses")])
def test_singular_and_plural_find_each_other(one, many):
    assert many in number_forms(one)
    assert one in number_forms(many)


def test_a_common_word_is_not_taken_for_another_s_singular_or_plural():
    assert not {"new", "as", "is"} & (number_forms("news") | number_forms("a") | number_forms("i"))
