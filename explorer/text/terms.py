"""Text as the keyword index sees it. Changing this needs a new `keyword.VERSION`."""

import re

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

_STOP_WORDS = """
a about above after again against all also am an and any are as at be because been before being below between both but
by can could did do does doing done down during each either et al etc few for from further had has have having he her
here hers him his how however i if in into is it its itself just may me might more most much must my no nor not of off
on once only onto or other our ours out over own per s same shall she should so some such t than that the their theirs
them themselves then there therefore these they this those through thus to too under until up upon us very via was we
were what when where whether which while who whom whose why will with within without would yet you your
"""
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")

ANALYZER = (
    TextAnalyzerBuilder(Tokenizer.simple())
    .filter(Filter.remove_long(60))
    .filter(Filter.lowercase())
    .filter(Filter.ascii_fold())
    .filter(Filter.custom_stopword(_STOP_WORDS.split()))
    .filter(Filter.stemmer("english"))
    .build()
)


def spaced(text: str) -> str:
    """Make words of what the tokenizer would miss: the signs of C++, and Chinese and Japanese characters."""
    text = text.replace("++", " plusplus ")
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)


def terms_of(text: str) -> list[str]:
    """The stems of a text's words, in order, without stop words."""
    return ANALYZER.analyze(spaced(text))
