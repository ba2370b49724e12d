"""Styled lines that fit the terminal. Rich's console would add a tenth to the time of a search."""

import json
import os
import re
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Iterable
from typing import Any

import typer

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def width() -> int:
    return max(40, min(shutil.get_terminal_size().columns, 120))


def style(text: str, **how: Any) -> str:
    """Styled text. Control characters are dropped, so that a title cannot drive the terminal."""
    text = _CONTROL.sub(" ", text)
    return typer.style(text, **how) if how and text and not os.environ.get("NO_COLOR") else text


def wrap(text: str, columns: int, *, lines: int | None = None) -> list[str]:
    if not text.isascii():
        wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)  # these take two cells
        columns = columns * len(text) // (len(text) + wide)
    return textwrap.wrap(text, max(columns, 10), max_lines=lines, placeholder="…")


def show(lines: Iterable[str]) -> None:
    for line in lines:
        typer.echo(line)


def show_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=2)
    typer.echo(_CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text))


def notify(message: str, *, colour: str = "yellow") -> None:
    typer.echo(("\r\033[K" if sys.stderr.isatty() else "") + style(message, fg=colour), err=True)


def counted(number: int, noun: str = "paper") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
