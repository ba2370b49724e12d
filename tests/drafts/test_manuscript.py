import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.drafts.limits import LARGEST_SOURCE
from explorer.drafts.manuscript import read_draft
from explorer.drafts.outline import PASSAGE
from explorer.errors import UnreadableFile

COMMANDS = r"""
\section \cite \input \def \newcommand \a #1 \iffalse \fi \else \title \abstract \verb \[ \] \bibliography
\newif\ifa \ifa \atrue \let \caption \begin{figure} \item
\begin{document} \end{document} \begin{abstract} \end{abstract} \begin{equation} \begin{thebibliography}
"""
PROSE = [
    "---\n",
    "title: ",
    "\n# ",
    "<!--",
    ":::",
    "<div>",
    "\nA Proofs\n",
    "\nReferences\n",
    "\nAbstract\n",
    "plain words here. ",
    "蜜蜂很忙。",
]
TYPST = ["\n= ", "#let a = ", "#a", "#if ", "#f(", "#include ", '"', "/*", "//", "#heading[", "title: ", "<x>"]
PIECES = [*"{}[]()%$\\#@~*`\n\0 ", *COMMANDS.split(), *PROSE, *TYPST]


@pytest.mark.parametrize("suffix", [".tex", ".md", ".txt", ".typ"])
@settings(derandomize=True, max_examples=150, deadline=None)
@given(text=st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_gives_a_draft_or_a_clear_error(tmp_path_factory, suffix, text):
    path = tmp_path_factory.getbasetemp() / f"fuzzed{suffix}"
    path.write_text(text, encoding="utf-8")
    for source in (path, text):
        try:
            passages = read_draft(source).passages
        except UnreadableFile as error:
            assert str(error).count("\n") <= 1
        else:
            assert passages
            assert all(passage.text.strip() and "\0" not in passage.text for passage in passages)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 300), st.sampled_from([". ", ".\n\n"])), min_size=1, max_size=15))
def test_passages_fit_a_window_and_lose_no_word(shape):
    text = "".join("Bees" + " hum" * words + end for words, end in shape)

    passages = [passage.text for passage in read_draft(text).passages]

    assert " ".join(passages).split() == text.split()
    assert max(map(len, passages)) <= 1.5 * PASSAGE + 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.txt", b"", "no text"),
        ("bare.tex", b"\\documentclass{article}\n\\begin{document}\n% to do\n\\end{document}", "no text"),
        ("paper.docx", b"PK\x03\x04 zipped", "damaged or cut short"),
        ("paper.doc", b"\xd0\xcf\x11\xe0 an old Word file", r"LaTeX, Word \(.docx\), Typst"),
        ("refs.bib", b"@article{a, title={Bees}}", "as the bibliography"),
        ("broken.pdf", b"%PDF-1.5 and no more", "PDF"),
        ("absent.tex", None, "No such file"),
        ("", None, "is a folder"),
    ],
)
def test_what_is_no_draft_is_explained(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)

    with pytest.raises(UnreadableFile, match=message):
        read_draft(tmp_path / name)


@pytest.mark.parametrize(
    "opening", [r"\section{", r"\cite[", r"\def\a{", r"\iffalse ", r"\[", r"\begin{figure}", "<!--", "$$ $", "{"]
)
@pytest.mark.parametrize("heading", [r"\section{One}", "# One\n"])
def test_thousands_of_things_left_open_lose_nothing_before_them(heading, opening):
    draft = read_draft(f"{heading} {'We count the bees. ' * 9}\n\n{opening * 3000}")

    assert draft.passages[0].text.startswith("We count the bees.")


def test_the_size_limit_is_stated():
    with pytest.raises(UnreadableFile, match="5,000,000 characters"):
        read_draft("a" * (LARGEST_SOURCE + 1))
