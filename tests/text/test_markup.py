import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.text.markup import clean, fold
from explorer.text.sentences import sentences

SIGNS = [
    *"\\{}$%&#~^_*`<>[]()'\";/ \n\xa0\u0301\x00é中",
    "**",
    "&amp;",
    "&lt;",
    "<i>",
    "</i>",
    "\\frac",
    "\\emph",
    "a",
    "1",
]


@pytest.mark.parametrize(
    "text",
    [
        "It reaches 100% use in R&D, from $5 to $20 or $5-$20, in ~40 hours.",
        "It holds for k<n and m>2, and p<0.05 in adults >65.",
        "A* beats RRT* on 3*4 grids, with x* and y* optimal (*p<0.05, **p<0.01).",
        "Set max_len and top_k, then call __init__ from C#.",
        "The <table> and <mask> tokens take values in {0, 1}.",
        "See https://example.org/~lab/a_b_c?x=1&copy=2#top now.",
        "睡眠与记忆：一项研究。",
    ],
)
def test_text_that_only_looks_like_markup_is_unchanged(text):
    assert clean(text) == text


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("**T**ransfer is *very* _good_ with `code`", "Transfer is very good with code"),
        ("[our page](https://example.org)", "our page (https://example.org)"),
        ("<p>One.</p><p>CO<sub>2</sub> in <i>E. coli</i></p>", "One. CO2 in E. coli"),
        ("<jats:title>Aim</jats:title><jats:p>Reefs</jats:p>", "Aim Reefs"),
        ("&lt;i&gt;Salt&lt;/i&gt; &amp;amp; pepper &#8211; &lt;5", "Salt & pepper – <5"),
        ("ef\ufb01cient  opti\xadmi(cid:173) sation\n\tof cafe\u0301s", "efficient optimisation of cafés"),
        ("\x1b[32mgreen\x1b[0m\x00 \u202etext\ud800", "green text"),
    ],
    ids=range(7),
)
def test_markup_goes_and_its_words_stay(text, plain):
    assert clean(text) == plain


@settings(max_examples=500)
@given(st.lists(st.sampled_from(SIGNS), max_size=30).map("".join) | st.text())
def test_cleaning_twice_is_cleaning_once(text):
    assert clean(clean(text)) == clean(text)


@settings(max_examples=300)
@given(st.lists(st.text("\\{}$%&#~^_*`<>[]()", max_size=4), min_size=1, max_size=12))
def test_no_run_of_signs_deletes_a_word(runs):
    text = fold(clean(" ".join(f"{signs} word{number}x" for number, signs in enumerate(runs))))

    assert [number for number in range(len(runs)) if f"word{number}x" not in text] == []


def test_folding_ignores_case_accents_and_punctuation():
    assert fold("Erdős–Rényi, Straße: ØRSTED ﬁt") == fold("erdos-renyi strasse orsted FIT!") != fold("erdos renyi")


def test_an_abbreviation_ends_no_sentence():
    assert sentences("Li et al. Found it, e.g. Here. So what? 好。") == [
        "Li et al. Found it, e.g. Here.",
        "So what?",
        "好。",
        "",
    ]


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("10<sup>6</sup> cells at 10<sup>&minus;3</sup>", "10^6 cells at 10^−3"),
        ("10 <sup>6</sup> cells and 10&lt;sup&gt;6&lt;/sup&gt;", "10^6 cells and 10^6"),
        ("O(<i>n</i><sup>2</sup>) and 2<jats:sup><i>k</i>+1</jats:sup>", "O(n^2) and 2^(k+1)"),
        ("10\\textsuperscript{6}", "10^6"),
        ("<mml:math><mml:msup><mml:mn>10</mml:mn><mml:mn>6</mml:mn></mml:msup></mml:math>", "10^6"),
        ("SO<sub>4</sub><sup>2-</sup> and 101<sub>2</sub>", "SO4^2- and 101_2"),
        ("Ca<sup>2+</sup>, CD4<sup>+</sup>, 1<sup>st</sup>, 5 <sup>18</sup>F", "Ca2+, CD4+, 1st, 5 18F"),
    ],
)
def test_an_exponent_stays_an_exponent(text, cleaned):
    assert clean(text) == cleaned
