"""Every part of a draft is read or named, and every work that it cites is known, however the source is arranged."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from explorer import Paper, PaperIndex
from explorer.drafts.manuscript import read_draft
from explorer.notices import collecting
from explorer.related.cited import find_citations
from tests.drafts.test_project import prose, write, zipped

TITLES = {
    "bees": "Hedgerows raise wild bee visits to apple orchards",
    "cover": "Winter cover crops cut nitrate leaching from sandy soils",
    "worms": "Earthworm recovery after ten years without ploughing",
}
BIB = "".join(f"@article{{{key}, title={{{title}}}, author={{Ruiz, Ana}}}}\n" for key, title in TITLES.items())
SUMMARY = "We compare three ways in which small farms can keep their yields while they spend less."
BEES = "Wild bees visit apple orchards more often where hedgerows border them, and worms do not"
SOIL = "Rye keeps nitrate from leaching out of sandy soils during the wet winter months"
FRONT = f"---\ntitle: Thrifty farms\nabstract: {SUMMARY}\nbibliography: refs.bib\n---\n\n"
OPENING = f"# Introduction\n\n{BEES} [@bees].\n\n"
MD, PART_MD = FRONT + OPENING, f"# Soil\n\n{SOIL} [@cover].\n"
PART_TEX, PART_TYP = rf"\section{{Soil}} {SOIL} \cite{{cover}}.", f"= Soil\n{SOIL} @cover.\n"
NO_BIB = FRONT.replace("bibliography: refs.bib\n", "") + OPENING + PART_MD


def tex(body, preamble=r"\addbibresource{refs.bib}"):
    return (
        f"\\documentclass{{article}}\n{preamble}\n\\title{{Thrifty farms}}\n\\begin{{document}}\n"
        f"\\begin{{abstract}}{SUMMARY}\\end{{abstract}}\n\\section{{Introduction}}\n{BEES} \\cite{{bees}}.\n\n"
        f"{body}\n\\end{{document}}"
    )


def typ(body, arguments=""):
    opening = f"#show: paper.with(title: [Thrifty farms], abstract: [{SUMMARY}], {arguments})"
    return f'{opening}\n= Introduction\n{BEES} @bees.\n\n{body}\n#bibliography("refs.bib")'


def chunk(header, code=""):
    return f"```{{{header}}}\n{code}\n```\n"


def child(*arguments):
    return {"paper.qmd": MD + chunk(*arguments), "parts/_soil.qmd": PART_MD}


def included(command, preamble=r"\addbibresource{refs.bib}"):
    return {"paper.tex": tex(command, preamble), "parts/soil.tex": PART_TEX}


BOOK = f"book:\n  title: Thrifty farms\n  abstract: {SUMMARY}\n  chapters:\n  - index.qmd\n"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "markdown", "source": PART_MD.splitlines(keepends=True)}]})
PROJECTS = {  # the first file is the main one
    "child option": child("r", "#| child: parts/_soil.qmd"),
    "child option as in R": child("r", "#| child = 'parts/_soil.qmd'"),
    "child list": child("r", "#| child:\n#|   - parts/_soil.qmd"),
    "child in the header": child('r soil, echo=FALSE, child=c("parts/_soil.qmd")'),
    "child by here()": child('r, child=here::here("parts", "_soil.qmd")'),
    "knit_child": child("r, results='asis'", 'cat(knitr::knit_child("parts/_soil.qmd", quiet = TRUE))'),
    "inline knit_child": {"paper.Rmd": f"{MD}`r knit_child('soil.Rmd')`", "soil.Rmd": PART_MD},
    "LaTeX in Markdown": {"paper.qmd": MD + r"\input{parts/soil}", "parts/soil.tex": PART_TEX},
    "raw block": {"paper.qmd": MD + chunk("=latex", PART_TEX)},
    "MyST": {"paper.md": f"{MD}```{{include}} soil.md\n```", "soil.md": f"{SOIL} {{cite:p}}`cover`."},
    "fence left open": {"paper.md": f"{MD}```\n\n{PART_MD}"},
    "HTML block": {"paper.md": f"{MD}<table><tr><td>\n{SOIL} [@cover].\n</td></tr></table>"},
    "footnote": {"paper.md": f"{MD}{SOIL}.[^1]\n\n[^1]: [@cover]."},
    "long footnote": {"paper.md": f"{MD}See.[^a]\n\n[^a]: Also this.\n\n    {SOIL} [@cover]."},
    "inline footnote": {"paper.md": f"{MD}See.^[{SOIL} [@cover].]"},
    "caption option": {"paper.qmd": MD + chunk("python", f'#| fig-cap: "{SOIL}, from @cover."\nplot()')},
    "folded caption": {"paper.qmd": MD + chunk("r", f"#| tbl-cap: >\n#|   {SOIL},\n#|   from @cover.\nplot()")},
    "caption in the header": {"paper.Rmd": MD + chunk(rf'r, fig.cap="{SOIL} \\citep{{cover}}."')},
    "cited by code": {"paper.Rmd": f'{MD}{SOIL} `r Citep(bib, "cover")`.'},
    "cited in a table": {"paper.Rmd": f"{MD}{SOIL}.\n\n" + chunk("r", 'kable(data.frame(by = "@cover"))\n# @worms')},
    "cited in a title": {"paper.md": f"{MD}{SOIL}.".replace("abstract:", "subtitle: After @cover\nabstract:")},
    "aligned front matter": {"paper.Rmd": (MD + PART_MD).replace(": ", "     : ")},
    "quoted front matter": {"paper.md": (MD + PART_MD).replace("---\ntitle", '\n---\n\n"title"')},
    "metadata at the end": {"paper.md": f"{NO_BIB}\n---\nbibliography: refs.bib\n...\n"},
    "bibliography of a format": {"paper.qmd": NO_BIB.replace("abs", "format: {pdf: {bibliography: refs.bib}}\nabs")},
    "bibliography named nowhere": {"paper.md": NO_BIB},
    "metadata of folders": {
        "a/b/paper.qmd": NO_BIB,
        "_quarto.yml": "",
        "a/_metadata.yaml": "bibliography: ../refs.bib",
    },
    "metadata file": {"paper.qmd": f"---\nmetadata-files: [m.yml]\n---\n{OPENING}{PART_MD}", "m.yml": FRONT[4:-5]},
    "Quarto book": {
        "index.qmd": OPENING,
        "_quarto.yml": f"{BOOK}  - part: Land\n    chapters: [{{href: parts/soil.qmd}}]\nbibliography: refs.bib",
        "parts/soil.qmd": f"---\ntitle: Soil\nauthor: Ana\n---\n{SOIL * 9} [@cover].",
    },
    "notebook in a book": {"index.qmd": OPENING, "_quarto.yml": f"{BOOK}  appendices: [s.ipynb]", "s.ipynb": NOTEBOOK},
    "bookdown": {"index.Rmd": MD.replace("abs", "site: bookdown::bookdown_site\nabs"), "02-soil.Rmd": PART_MD},
    "bookdown's list": {"index.Rmd": MD, "_bookdown.yml": "rmd_files: [index.Rmd, s.Rmd]", "s.Rmd": PART_MD},
    "stray files": {
        "paper.qmd": MD + PART_MD,
        "header.tex": r"\usepackage{lineno} % so that the reviewers can point to a line of the paper",
        "template.tex": r"\documentclass{article}\begin{document}$body$\end{document}",
        "paper.tex": tex(SOIL * 20),
    },
    "header beside Markdown": {"paper.md": MD + PART_MD, "main.tex": r"\usepackage{lineno}"},
    "inputfrom": included(r"\inputfrom{parts/}{soil}"),
    "subincludefrom": included(r"\subincludefrom*{parts}{soil.tex}"),
    "subfileinclude": included(r"\subfileinclude{parts/soil}"),
    "InputIfFileExists": included(r"\InputIfFileExists{parts/soil}{}{} \InputIfFileExists{local}{}{}"),
    "search path": included(r"\input{soil}", r"\makeatletter\def\input@path{{parts/}}\addbibresource{refs.bib}"),
    "subfix": included(r"\input{\subfix{parts/soil}}", r"\addbibresource{\subfix{refs.bib}}"),
    "opened in another file": {
        "paper.tex": r"\documentclass{article}\input{top}" + PART_TEX,
        "top.tex": tex("").replace(r"\documentclass{article}", "").replace(r"\end{document}", ""),
    },
    "own package": {"paper.tex": tex(PART_TEX, r"\usepackage{mine}"), "mine.sty": r"\addbibresource{refs.bib}"},
    "unknown command": {"paper.tex": tex(rf"{SOIL} \source[p. 3]{{cover}}, \emph{{worms}}\label{{worms}}.")},
    "listing's caption": {"paper.tex": tex(SOIL + r"\begin{lstlisting}[caption={\cite{cover}}]x\end{lstlisting}")},
    "Sweave": {"paper.Rnw": tex("<<soil, child='soil.Rnw'>>=\n@\n<<>>=\nplot(x)\n@"), "soil.Rnw": PART_TEX},
    "template's appendix": {"paper.typ": typ("", 'appendix: include "soil.typ"'), "soil.typ": PART_TYP},
    "module": {"paper.typ": typ('#import "soil.typ"\n#soil.part()'), "soil.typ": f"#let part() = [{PART_TYP}]"},
    "own function": {"paper.typ": typ(f"#let c(key) = cite(key)\n{SOIL} #c(<cover>).")},
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with PaperIndex.open(tmp_path_factory.mktemp("whole") / "farms", create=True) as index:
        index.add(Paper(id=key, title=title, authors=("Ana Ruiz",)) for key, title in TITLES.items())
        yield index


@pytest.fixture
def account(library):
    """The draft, the ids of the papers that it cites, and the facts of each kind of notice."""

    def run(source, cited=None):
        with collecting() as notices, library.store.view() as view:
            draft = read_draft(source)
            keys = find_citations(view.db, draft, cited, own=set()).cited
            return (
                draft,
                {each.id for each in view.db.papers(sorted(keys))},
                {each.kind: each.facts for each in notices},
            )

    return run


@pytest.mark.parametrize("is_zipped", [False, True], ids=["folder", "zip"])
@pytest.mark.parametrize("files", PROJECTS.values(), ids=PROJECTS)
def test_every_arrangement_gives_the_same_draft(account, tmp_path, files, is_zipped):
    files = files | {"refs.bib": BIB}
    write(tmp_path, files)
    packed = {"all.zip": zipped({f"My farm/{name}": text for name, text in files.items()})}

    draft, cited, notices = account(packed if is_zipped else tmp_path / next(iter(files)))

    assert (draft.title, draft.abstract, cited) == ("Thrifty farms", SUMMARY, {"bees", "cover"})
    assert prose(draft).count(BEES) == 1
    assert SOIL in prose(draft)
    assert notices.keys() == {"draft_read", "references_matched"}
    assert notices["draft_read"]["cited"] == 2


def test_what_was_read_is_told(account, tmp_path):
    body = r"\input{parts/soil} \iffalse \input{parts/soil} \input{old} \fi"
    write(tmp_path, included(body) | {"refs.bib": BIB, "old.tex": "Stale."})

    assert account(tmp_path / "paper.tex")[2]["draft_read"] == {
        "title": "Thrifty farms",
        "files": ["paper.tex", "parts/soil.tex"],
        "bibliographies": ["refs.bib"],
        "words": len(f"{SUMMARY} {BEES} {SOIL}".split()),
        "cited": 2,
    }


@pytest.mark.parametrize(
    ("files", "unreached"),
    [
        (child("r, child=list.files('parts', full.names=TRUE)"), ["parts/_soil.qmd"]),
        (child("r, child='parts/_soil.qmd', eval=FALSE"), ["parts/_soil.qmd"]),
        (included(r"\loadchapter{soil}"), ["parts/soil.tex"]),
        ({"paper.typ": typ('#for n in ("soil",) { include n + ".typ" }'), "soil.typ": PART_TYP}, ["soil.typ"]),
        ({"paper.md": MD, "02-soil.md": f"{SOIL}.", "shopping.md": f"{SOIL}.", "README.md": PART_MD}, ["02-soil.md"]),
        ({"soil.tex": PART_TEX, "paper.tex": tex(r"\input{soil}")}, ["paper.tex"]),
        (included("") | {"slides.tex": tex(r"\input{parts/soil}"), "macros.tex": r"\def\a{b}"}, None),
    ],
)
def test_a_part_that_was_not_reached_is_named(account, tmp_path, files, unreached):
    write(tmp_path, files)

    assert account(tmp_path / next(iter(files)))[2].get("draft_files_unreached", {}).get("files") == unreached


LISTS = {
    "refs.csv": "Title,Authors\n" + "".join(f"{title},Ana Ruiz\n" for title in list(TITLES.values())[:2]),
    "savedrecs.txt": "".join(
        f"TY  - JOUR\nTI  - {TITLES[key]}\nAU  - Ruiz, Ana\nER  -\n" * 9 for key in ("bees", "cover")
    ),
    "works.yaml": "references:\n"
    + "".join(f"- {{id: {k}, title: {x}, author: [Ana Ruiz]}}\n" for k, x in TITLES.items()),
}


@pytest.mark.parametrize("name", LISTS)
def test_a_bibliography_may_be_in_any_format(account, name):
    others = {name: LISTS[name].encode(), "yields.csv": b"name,mass\nrye,3\nwheat,4\n"}

    for files in ({"paper.md": (MD + PART_MD).replace("refs.bib", name).encode()}, {"paper.txt": NO_BIB.encode()}):
        _, cited, notices = account(files | others)
        assert (cited, notices["draft_read"]["bibliographies"]) == ({"bees", "cover"}, [name])


@pytest.mark.parametrize("citation", ["(Ruiz, 2019)", "by Ruiz et al. (2019)", "[3, 4]", "{Ruiz, 2019 #12}"])
def test_typed_citations_without_a_list_are_reported(account, citation):
    text = f"{BEES} {citation}. We began in the spring (March 2019)."

    assert account(text)[2]["citations_unreadable"]["count"] == 1
    assert "citations_unreadable" not in account(text, [Paper(title=TITLES["bees"])])[2]
    assert "citations_unreadable" not in account(f"{text}\n\nReferences\nRuiz, A. {TITLES['bees']}. 2019.")[2]


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
@pytest.mark.parametrize("output", ["paper.docx", "paper.tex", "out.md", "paper.txt"])
def test_what_pandoc_makes_of_a_draft_reads_the_same(account, tmp_path, output):
    source = (
        MD.replace("abstract", "author: [Ana Ruiz, Wei Li]\nabstract")
        + f"{SOIL}.[^1]\n\n# References\n\n[^1]: [@cover]."
    )
    write(tmp_path, {"in/paper.md": source, "in/refs.bib": BIB.replace("author", "year={2019}, author")})
    plain = {"paper.txt": ["--to=plain"], "out.md": ["--to=markdown-citations"]}.get(output, [])
    subprocess.run(["pandoc", "-sC", "paper.md", *plain, "-o", f"../{output}"], cwd=tmp_path / "in", check=True)

    draft, cited, _ = account({output: (tmp_path / output).read_bytes()})

    assert (draft.title, cited) == ("Thrifty farms", {"bees", "cover"})
    assert SOIL in prose(draft)
    assert "Wei Li" not in prose(draft)


SHARED = Path(__file__).parents[3] / "shared"
EXPECTED = json.loads((SHARED / "real/expected.json").read_text()) if (SHARED / "real").is_dir() else {}


@pytest.mark.skipif(not EXPECTED, reason="needs the real drafts in ../shared/real")
@pytest.mark.parametrize("name", [name for name, facts in EXPECTED.items() if {"cited_works", "must_cite"} & {*facts}])
def test_real_drafts(account, name):
    draft, _, notices = account(SHARED / "real" / name)

    facts = EXPECTED[name]
    in_a_caption = "page2021" in (draft.keys or ())  # the expected counts leave out what a chunk's option cites
    cited = notices["draft_read"]["cited"] - in_a_caption
    assert cited == facts.get("cited_works", cited)
    assert not {"bibliography_unreadable", "draft_files_unreached", "citations_unreadable"} & notices.keys()
    assert draft.title == facts.get("title", draft.title)
    assert draft.abstract.startswith(facts.get("abstract_starts", facts.get("abstract_contains", "")))
    if section := facts.get("has_section"):  # its prose stands in subsections
        assert f"{section.lower()}.qmd" in notices["draft_read"]["files"]
    assert {facts.get("must_cite"), *facts.get("cite_keys", ())} <= {None, *(draft.keys or ())}
