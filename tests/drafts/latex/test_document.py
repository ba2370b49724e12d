import pytest

from explorer.drafts import project
from explorer.drafts.latex import expanding
from explorer.drafts.manuscript import read_draft
from explorer.errors import UnreadableFile

PAPER = r"""
\documentclass{article}
\usepackage[numbers]{natbib} % preamble words
\newcommand{\method}{BeeNet\xspace}
\newcommand{\see}[2][see]{(#1 \citep{#2})}
\newcommand{\hidden}[1]{}
\title[Short]{\method: Counting \\ Bees\thanks{Funded generously.}}
\begin{document}
\author{First Author}
\maketitle
\begin{abstract}
We count 95\% of bees~\citep{smith}. % secret remark \cite{commented}
\end{abstract}
\section{Introduction}\label{sec:intro}
\method watches the hive \see{jones}, as Figure~\ref{fig:hive} shows.\hidden{private \cite{private}}
\iffalse switched off \ifx a b \fi \cite{off} \else Kept words. \fi
\begin{comment} shelved \cite{shelved} \end{comment}
\begin{equation} x = \sum_i y_i \end{equation}
\begin{table}[ht]\begin{tabular}{ll} 1 & \cite{tabled} \end{tabular}\caption{Caf\'e visits.}\end{table}
\subsection*{Wasps \& hornets}
They raid the hive in autumn.
\section*{Acknowledgements}
We thank the beekeepers.
\bibliography{refs}
\end{document}
After the end \cite{after}.
"""


def prose(draft):
    return " ".join(passage.text for passage in draft.passages)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_what_a_reader_would_see_counts(line_end):
    draft = read_draft(PAPER.replace("\n", line_end))

    assert (draft.title, draft.abstract) == ("BeeNet: Counting Bees", "We count 95% of bees.")
    assert [(passage.section, passage.text) for passage in draft.passages] == [
        ("Abstract", "We count 95% of bees."),
        ("Introduction", "BeeNet watches the hive (see), as Figure shows. Kept words. Café visits."),
        ("Wasps & hornets", "They raid the hive in autumn."),
    ]
    assert draft.keys == {"smith", "jones", "tabled"}


@pytest.mark.parametrize(
    "citation",
    [
        r"\cite{a,b}",
        "\\cite{ a, % why\n b}",
        r"\citep[see][p.~3]{a}\citet*{b}",
        r"\Citeauthor{a} \citeyearpar{b}",
        r"\autocite[{x}]{a} \Textcite {b}",
        r"\parencites(see)()[1]{a}[2]{b}",
        r"\volcite{3}[12]{a} \footfullcite{b}",
        r"\citeA<e.g.,>{a} \nocite{b}",
        r"\citestyle{acm}\setcitestyle{round}\cite{a}{\em and} \citealp{b}",
        "line\\\\% \\cite{c}\n \\cite{a} 5\\% \\cite{b}",
        r"\verb|\cite{c}| \url{http://example.org/a%20b} \cite{a,b}",
    ],
)
def test_every_form_of_citation_gives_its_keys(citation):
    assert read_draft(
        rf"\section{{One}} Plenty of ordinary words about honey bees and their hives {citation}"
    ).keys == {*"ab"}


@pytest.mark.parametrize(
    "source",
    [
        r"\newif\ifdraft \ifdraft wasps \cite{b}\else bees\fi",
        r"\newif\iflong \longtrue \iflong bees\else wasps \ifx a b \else c \fi \cite{b}\fi",
        r"\newif\iflong \iffalse \longtrue \fi bees \iflong wasps \fi",
        r"\let\ifnotes\iffalse \ifnotes \def\note#1{#1} \else \def\note#1{} \fi bees \note{wasps}",
        r"\iffalse wasps \ifthenelse {a}{b}{c} $a \iff b$ \fi bees",
        r"\iffalse bees",
        r"\NewDocumentCommand{\second}{m m}{#2} \second{wasps}{bees}",
        r"\begin{wrapfigure}{r}{0.4\textwidth}\scalebox{2}{wasps}\caption[Wasps]{bees}\end{wrapfigure}",
        r"\begin{minipage}[t]{0.5\linewidth}\item[(a)] bees (\S\ref{a}, \cref{b})\end{minipage}",
        r"\begin{equation} wasps \section{Next} bees",
        r"\texorpdfstring{$\omega$}{bees} \lstinline|wasps|",
    ],
)
def test_switches_and_layout_leave_only_the_printed_words(source):
    draft = read_draft(rf"\begin{{document}} We count {source} \end{{document}}")

    assert (prose(draft), draft.keys) == ("We count bees", set())


def test_nocite_star_cites_everything():
    assert read_draft(r"Words about bees \cite{a}. \nocite{*}").keys is None


def test_included_files_are_read_in_place_and_cannot_loop(tmp_path, caplog):
    (tmp_path / "parts").mkdir()
    (tmp_path / "main.tex").write_text(
        "\\input{macros}\\begin{document}\\include{parts/one}\n%\\input{old}\n\\input gone \\end{document}"
    )
    (tmp_path / "macros.tex").write_text(r"\def\insect{wasps}")
    (tmp_path / "old.tex").write_text("Stale words.")
    (tmp_path / "parts/one.tex").write_text(
        r"\section{One} First words. \input{two.tex} \input{main} \input{parts/one}"
    )
    (tmp_path / "parts/two.tex").write_bytes(r"Naïve \insect{} \cite{deep} \input{one}".encode("utf-16"))

    draft = read_draft(tmp_path / "main.tex")

    assert (prose(draft), draft.keys) == ("First words. Naïve wasps", {"deep"})
    assert "not found: 'gone'" in caplog.text


def test_macros_and_switches_decide_what_is_included(tmp_path, caplog):
    (tmp_path / "main.tex").write_text(
        r"\input{macros} \iflong \input{one} \input{gone} \else \input{one} \fi \part{two} \input{\last}"
    )
    (tmp_path / "macros.tex").write_text(r"\newif\iflong \def\part#1{\input{#1}} \def\last{three}")
    for name in ("one", "two", "three"):
        (tmp_path / f"{name}.tex").write_text(f"Part {name}.")

    assert prose(read_draft(tmp_path / "main.tex")) == "Part one. Part two. Part three."
    assert caplog.text == ""


@pytest.mark.parametrize(("files", "times"), [(30, 1), (12, 3)])
def test_files_that_include_each_other_without_end_are_refused(tmp_path, monkeypatch, files, times):
    monkeypatch.setattr(project, "MOST_INCLUDES", 50)
    for number in range(files):
        (tmp_path / f"{number}.tex").write_text(rf"Words \input{{{number + 1}}}" * times)

    with pytest.raises(UnreadableFile, match="over 50 files, or nests them over 20 deep"):
        read_draft(tmp_path / "0.tex")


def test_text_never_causes_a_file_to_be_read(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.tex").write_text("Private words.")

    draft = read_draft(rf"Public words. \input{{notes}} \input{{{tmp_path}/notes}} \bibliography{{notes.tex}}")

    assert (prose(draft), draft.bibliographies) == ("Public words.", ())
    assert "Give the draft as a file" in caplog.text


def test_included_files_count_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(project, "LARGEST_SOURCE", 100)
    (tmp_path / "main.tex").write_text(r"\input{long}")
    (tmp_path / "long.tex").write_text("word " * 30)

    with pytest.raises(UnreadableFile, match="over 100 characters"):
        read_draft(tmp_path / "main.tex")


def test_a_macro_that_multiplies_itself_stays_bounded(monkeypatch):
    monkeypatch.setattr(expanding, "LARGEST_SOURCE", 10_000)

    assert len(prose(read_draft(r"\title{Bees}\def\more{" + r"\more " * 500 + r"} \more"))) < 11_000


def test_bibliographies_are_found_beside_the_draft(tmp_path):
    (tmp_path / "a.bib").touch()
    (tmp_path / "main.tex").write_text(
        "\\addbibresource[label=x]{b.bib}\n%\\bibliography{old}\n\\begin{document}Some words.\\bibliography{a, b}"
    )

    assert read_draft(tmp_path / "main.tex").bibliographies == (tmp_path / "a.bib", tmp_path / "b.bib")


@pytest.mark.parametrize("where", ["main.tex", "main.bbl"])
def test_a_typeset_reference_list_is_not_prose(tmp_path, where):
    (tmp_path / "main.tex").write_text(r"Some words about bees. \bibliography{absent}")
    with (tmp_path / where).open("a") as file:
        file.write(r"\begin{thebibliography}{9}\bibitem{a} F. Author. \newblock {W}asps at large. arXiv:2401.00001.")

    draft = read_draft(tmp_path / "main.tex")

    assert (prose(draft), draft.links) == ("Some words about bees.", ("arXiv:2401.00001",))
    assert "Wasps at large." in draft.references
