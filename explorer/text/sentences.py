"""Splitting cleaned text into sentences."""

import re

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bal\.)(?<!\bvs\.) (?=[^a-z])|(?<=[。！？])")


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)
