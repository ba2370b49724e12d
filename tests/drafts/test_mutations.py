"""A damaged draft gives a draft or a clear error, and never a traceback."""

import io
import random
import re
import zipfile

import pytest

from explorer.drafts.bibliography import named_entries
from explorer.drafts.manuscript import read_draft
from explorer.errors import UnreadableFile
from tests.drafts import test_markdown, test_prose, test_typst, test_word
from tests.drafts.latex import test_document
from tests.drafts.test_project import zipped
from tests.drafts.test_whole_draft import BIB, PROJECTS
from tests.formats.documents import test_pdf

ROUNDS = 150
INSERTED = [
    *"{}[]()<>\"'`$%#@\\\n\0\1\2-:=,/",
    *(r'"\U99999999"', r'"\ud800"', "&a [*a]", "\n---\n", "```", "../", "9" * 5000, "²", "[" * 1500, "null", "摘要"),
]


def mutated(data, chance):
    """With a few tokens dropped, repeated, swapped or put in."""
    tokens = re.findall(rb"\w+|\W", data) or [b""]
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(tokens) or 1)
        part = slice(start, start + chance.choice([0, 1, 1, 5, 50]))
        other = chance.choice([chance.choice(INSERTED).encode(), chance.choice(tokens or [b""]), b"", b"\xff"])
        tokens[part] = chance.choice([[other], tokens[part] * 2])
    return b"".join(tokens)


def check(files):
    try:
        draft = read_draft(files)
        named_entries(draft)
    except UnreadableFile as error:
        assert str(error).count("\n") <= 1
    else:
        text = draft.title + draft.abstract + "".join(each.section + each.text for each in draft.passages)
        assert draft.passages
        assert not re.search("[\0-\x08\ud800-\udfff]", text)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("paper.tex", test_document.PAPER.encode()),
        ("paper.qmd", test_markdown.PAPER.encode()),
        ("paper.typ", test_typst.PAPER.encode()),
        ("paper.txt", test_prose.PAPER.encode()),
        ("paper.pdf", test_pdf.pdf([*test_pdf.FRONT, (12, "Abstract"), *test_pdf.ABSTRACT[:3], *test_pdf.BODY[:3]])),
        ("all.zip", zipped(PROJECTS["Quarto book"])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_file(name, source):
    chance = random.Random(name)
    for _ in range(ROUNDS):
        check({name: mutated(source, chance)})


def test_one_file_of_a_project():
    chance = random.Random(0)
    for project in list(PROJECTS.values()) * (ROUNDS // 30):
        files = {name: text.encode() for name, text in (project | {"refs.bib": BIB}).items()}
        name = chance.choice(list(project))
        check(files | {name: mutated(files[name], chance)})


def test_a_word_file_whose_xml_is_still_sound():
    chance = random.Random(0)
    body = [test_word.paragraph(test_word.BEES, citation) for citation in test_word.CITATIONS.values()]
    with zipfile.ZipFile(io.BytesIO(test_word.docx(test_word.OPENINGS["parts"], *body))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}

    def value(match):
        return re.sub(rb"[^ -~]|[<>&\"]", b"", mutated(match[0], chance)) if chance.random() < 0.03 else match[0]

    def run(match):
        return match[0] * chance.choices([0, 1, 2], [1, 60, 1])[0]

    for _ in range(ROUNDS):
        changed = {name: re.sub(rb'(?<=>)[^<]+|(?<==")[^":]+(?=")', value, data) for name, data in parts.items()}
        check({"paper.docx": zipped({name: re.sub(rb"<w:r>.*?</w:r>", run, data) for name, data in changed.items()})})


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.docx", test_word.docx(test_word.paragraph("Bees dance.", f"<w:r>{'<w:br/><w:t> </w:t>' * 30_000}</w:r>"))),
        ("a.typ", b"Bees dance.\n#(" + rb"\"" * 200_000),
    ],
    ids=["line breaks in one run", "escaped quotes"],
)
def test_a_long_run_of_one_thing_is_read_in_one_pass(name, data):
    assert read_draft({name: data}).abstract == "Bees dance."


def test_an_escape_beyond_unicode_is_invalid_yaml():
    with pytest.raises(UnreadableFile, match="front matter"):
        read_draft('---\ntitle: "\\U99999999"\n---\nBees dance.')
