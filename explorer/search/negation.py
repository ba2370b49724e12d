"""Offering a filter for a query such as "unlearning not for language models", since a model cannot read "not"."""

import re
import shlex

from explorer.notices import notice
from explorer.storage.searchable import SearchView
from explorer.text.terms import terms_of

_NEGATED = re.compile(
    r"(?P<topic>.+?)[ ,;(]+(?:but |and )?"
    r"(?P<word>not|without|except|excluding|other than|rather than|unrelated to|nothing|(?<=[,;] )no|(?<=but )no) "
    r"(?:(?:for|about|in|on|with|of|from|using|involving|based on|related to|applied to) )?(?:an? |the |any )?"
    r"(?P<unwanted>[^ ]+?(?: [^ ]+?){0,3}?)[).?]*",
    re.IGNORECASE,
)
_STATEMENT = re.compile(r"\b(?:is|are|was|were|do|does|did|can|could|may|will|should|why|or)\Z", re.IGNORECASE)
_LONGEST_QUERY = 150  # characters


def note_negation(view: SearchView, text: str) -> None:
    """Nothing is said of "attention is not explanation", or of a phrase in use: "learning without forgetting"."""
    if len(text) > _LONGEST_QUERY or not (parts := _NEGATED.fullmatch(text)):
        return
    topic, unwanted = parts["topic"], parts["unwanted"]
    if _STATEMENT.search(topic) or not (terms_of(topic) and terms_of(unwanted)):
        return
    if len(view.keyword.containing(f"{topic.split()[-1]} {text[parts.start('word') :]}")):
        return
    notice(
        "negation",
        f"“{parts['word']}” is only a word here, so papers about “{unwanted}” are not left out.",
        remedy=f"To leave them out, search for {topic!r} and pass without={unwanted!r}.",
        topic=topic,
        without=unwanted,
        arguments=shlex.join([topic, "--without", unwanted]),
    )
