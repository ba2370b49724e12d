import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from explorer.embedding.model import prepare, resolve_model
from explorer.embedding.tokens import Tokens

PHRASES = st.lists(
    st.sampled_from(["unlearning ", "ε-greedy ", "图网络", "naïve, ", "x" * 90, "\n"]) | st.text(max_size=8)
)


@pytest.fixture(scope="module")
def tokens(minilm):
    return Tokens(prepare(minilm))


@pytest.fixture(scope="module")
def quick_tokens(minilm):
    return Tokens(prepare(minilm), quick_start=True)


@settings(max_examples=60)
@given(PHRASES.map("".join))
@example("un[SEP]affable ##ing İstanbul a\x00b c\u00a0d 한국어 " + "y" * 101)
def test_a_quick_start_gives_the_same_tokens(tokens, quick_tokens, text):
    assert quick_tokens.ids([text, "graphs"], query=True) == tokens.ids([text, "graphs"], query=True)
    assert quick_tokens.windows(text * 9) == tokens.windows(text * 9)


@pytest.fixture(scope="module")
def multilingual_tokens():
    prepared = prepare(resolve_model("multilingual"))
    return Tokens(prepared), Tokens(prepared, quick_start=True)


@settings(max_examples=60)
@given(PHRASES.map("".join))
@example("un<mask>affable</s>ｆｕｌｌ ▁a▁b a\x00b\x1cc\u00a0d 한국어 การทำนาย 🜁🜁 " + "y" * 101)
def test_a_quick_start_gives_the_same_tokens_of_a_multilingual_model(multilingual_tokens, text):
    whole, quick = multilingual_tokens

    assert quick.ids([text, "graphs"], query=True) == whole.ids([text, "graphs"], query=True)
    assert quick.spans(text) == whole.spans(text)
    assert quick.ids(["Hello world"], query=True) == [[0, 35378, 8999, 2]]


def test_a_paper_is_cut_at_the_model_s_window_and_never_padded(tokens):
    short, long = tokens.ids(["Hello world", "word " * 999], query=False)

    assert short == [101, 7592, 2088, 102]
    assert (len(long), long[-1]) == (256, 102)


@settings(max_examples=40)
@given(PHRASES.map("".join), st.integers(1, 60))
@example("", 1)
@example("unlearning ", 400)
def test_windows_lose_no_token_of_a_query(tokens, phrase, repeats):
    pieces, lengths = zip(*tokens.windows(phrase * repeats), strict=True)

    assert "".join(pieces) == phrase * repeats
    assert [max(len(ids) - 2, 1) for ids in tokens.ids(list(pieces), query=True)] == list(lengths)
