"""A LaTeX draft: its prose by section, the keys that it cites and where their entries are."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from explorer.drafts.bibliography import embedded_entries
from explorer.drafts.citations import links_in, possible_keys
from explorer.drafts.draft import Draft
from explorer.drafts.latex.expanding import expanded
from explorer.drafts.latex.syntax import Arguments, arguments_of, document_of, rewrite, without_comments
from explorer.drafts.outline import Block, heading_mark, marked_blocks, outline
from explorer.drafts.project import Project
from explorer.text.markup import clean

_NOTE = r"(?:\s{0,20}(?:\[[^\[\]]{0,300}\]|\([^()]{0,300}\)|<[^<>]{0,300}>)){0,4}"
_AFFIX = "[a-zA-Z]{0,20}"
_KEYS = r"\s{0,20}\{[^{}]*\}"
_CITE = re.compile(
    rf"~?\\(?!citestyle|setcite|citetext|citename|citenumfont)(?:{_AFFIX}[cC]ites\*?(?:{_NOTE}{_KEYS})+"
    rf"|{_AFFIX}[vV]olcite\*?{_NOTE}{_KEYS}{_NOTE}{_KEYS}"
    rf"|(?:{_AFFIX}(?:[cC]ite|cquote){_AFFIX}|bibentry)\*?{_NOTE}{_KEYS})"
)
_REFERENCES = re.compile(r"\\begin\s*\{thebibliography\}.*?(?:\\end\s*\{thebibliography\}|\Z)", re.DOTALL)
# An environment that is never closed ends with its section.
_ENVIRONMENT = r"(?s)\\begin\s*\{(%s)\*?\}.*?(?:\\end\s*\{\1\*?\}|(?=\\(?:section|chapter)\b)|\Z)"
_NOT_PROSE = re.compile(
    _ENVIRONMENT % "equation|(?:fl)?align|alignat|gather|multline|(?:IEEE)?eqnarray|displaymath|tabular[xy]?|longtable"
    "|tikzpicture|algorithmic|proof|icmlauthorlist|CCSXML|ack|acks"
)
_FLOAT = re.compile(_ENVIRONMENT % "(?:wrap|sideways)?(?:figure|table)|algorithm")
_DISPLAY = re.compile(r"(?<!\\)\\\[(?:[^\\\n]|\\[^\[\]]|\n(?!\n))*\\\]|\$\$(?:[^$\n]|\n(?!\n))*\$\$")
_MOST_BIBLIOGRAPHIES = 200
_TITLES = ("title", "icmltitle")
# Commands whose arguments are not the draft's prose, by how many they take.
_SILENT = {
    0: "maketitle tableofcontents centering appendix newpage clearpage printbibliography twocolumn onecolumn"
    " bigskip medskip smallskip hfill vfill hline linewidth textwidth columnwidth S"
    " listoffigures listoftables singlespacing onehalfspacing doublespacing frontmatter mainmatter backmatter",
    1: "ref eqref cref Cref autoref pageref label includegraphics url author affiliation affil address institute email"
    " thanks date todo usepackage documentclass bibliography bibliographystyle addbibresource pagestyle thispagestyle"
    " vspace hspace hypersetup graphicspath icmltitlerunning printAffiliationsAndNotice"
    " texorpdfstring scalebox captionof captionsetup colorbox lstinline lstset index hypertarget pagenumbering"
    " ead orcid orcidlink cortext authornote corresp authorrunning titlerunning includepdf " + " ".join(_TITLES),
    2: "renewcommand setlength setcounter icmlaffiliation icmlcorrespondingauthor icmlsetsymbol newtheorem resizebox",
    3: "newenvironment renewenvironment definecolor",
}
_ARGUMENT_COUNTS = {name: count for count, names in _SILENT.items() for name in names.split()}
_SILENT_COMMAND = re.compile(rf"~?\\({'|'.join(_ARGUMENT_COUNTS)})(?![a-zA-Z])")
_LEVELS = {"chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4}
_WRITTEN_BIB = re.compile(
    r"(?s)\\begin\{filecontents\*?\}(?:\[[\w, ]*\])?\{([^{}]*+)(?<=\.bib)\}(.*?)(?:\\end\{filecontents|\Z)"
)
_HEADING = re.compile(
    r"\\(chapter|(?:sub){0,2}section|abstract)(?![a-zA-Z])|\\(begin|end)\s*\{abstract\}|\\paragraph(?![a-zA-Z])"
)
_LAYOUT = re.compile(
    r"\\(?:begin|end)\s*\{[^{}]*\}(?:\[[^\[\]]*\]|\{[\d.]*(?:\\[a-z]+|[a-z]{2})?\})*"
    r"|\\[vh]skip ?[-\d.]+ ?[a-z]{2}|\\item ?\[[^\[\]]{0,5}\]"
)


def read_latex(source: str, project: Project) -> Draft:
    text, included, not_found = expanded(source, project)
    project.report_missing(not_found)
    body = document_of(text)
    preamble = text[: text.find(body)]
    if abstract := re.search(r"\\abstract\b|\\begin\s*\{abstract\}", preamble):  # where some classes want it
        given, _ = Arguments(preamble).after(abstract.end(), 1)
        inside = given[0] if given else preamble[abstract.end() :].partition("\\end{abstract}")[0]
        body = f"\\abstract{{{inside}}}{body}"
    keys = cite_keys(body) | cite_keys(" ".join(re.findall(r"\\nocite\{[^{}]*\}", preamble)))
    references = "\n".join(_REFERENCES.findall(body))

    files, missing = _bibliographies(text, included, project)
    written = {name.replace("\\jobname", project.main.stem): bib for name, bib in _WRITTEN_BIB.findall(source)}
    missing = [file for file in missing if file.name not in written]
    # Sources from arXiv come with the typeset list and without the .bib.
    if missing and (typeset := project.find([project.main.with_suffix(".bbl")])):
        references, missing = without_comments(project.text(typeset)), []
    titles = (title for name in _TITLES for title in arguments_of(name, text))
    draft = outline(without_commands(next(titles, "")), blocks_of(body))
    entries = re.split(r"\\bibitem|\\entry", re.sub(r"\\(?:newblock|field|bibinfo|emph|textit)\b", ". ", references))
    return replace(
        draft,
        keys=None if "*" in keys else frozenset(keys),
        possible_keys=possible_keys(_REFERENCES.sub(" ", preamble + body)),
        entries=embedded_entries("\n".join(written.values()).encode(errors="replace"), "filecontents")
        if written
        else (),
        files=tuple(included),
        reference_count=draft.reference_count + len(entries) - 1,
        bibliographies=tuple(dict.fromkeys(files + missing)),
        references="\n".join([draft.references, *map(clean, entries)]).strip(),
        links=links_in(f"{body} {references}"),
    )


def cite_keys(text: str) -> set[str]:
    """The keys in every citation command of LaTeX, natbib, biblatex and apacite."""
    keys: set[str] = set()
    for command in _CITE.findall(text):
        groups = re.findall(r"\{([^{}]*)\}", re.sub(r"\[[^\[\]]*\]", "", command))
        listed = groups[-1:] if re.match(r"~?\\\w*olcite", command) else groups  # \volcite{volume}{key}
        keys.update(key.strip() for key in ",".join(listed).split(","))
    return keys - {""}


def _preamble_files(text: str, project: Project) -> list[Path]:
    """Where else the bibliography may be named: in the author's own packages, or in the main file of a subfile."""
    names = [name.strip() for names in arguments_of("usepackage|documentclass", text) for name in names.split(",")]
    folder, suffixes = project.main.parent, (".sty", ".cls")
    found = [project.find(folder / (name + suffix) for suffix in suffixes) for name in dict.fromkeys(names)]
    if parent := re.search(r"\\documentclass\[([^\[\]]++)\]\{subfiles\}", text):
        found.append(project.find(folder / (parent[1] + suffix) for suffix in (".tex", "")))
    return list(filter(None, found))


def _bibliography_names(text: str) -> list[str]:
    lists = arguments_of("(?:no|default)?bibliography|add(?:bibresource|globalbib|sectionbib)", text)
    lists += re.findall(r"\\(?:putbib|newrefsection|begin\{refsection\})\[([^\[\]]+)\]", text)
    return list(dict.fromkeys(filter(None, (name.strip() for names in lists for name in names.split(",")))))


def _bibliographies(text: str, included: list[Path], project: Project) -> tuple[list[Path], list[Path]]:
    """The files that the draft names: those that exist, and those that do not."""
    preambles = _preamble_files(text, project)
    shared = [re.sub(r"\\subfix\{([^{}]*+)\}", r"\1", without_comments(project.text(file))) for file in preambles]
    folders = dict.fromkeys([project.main.parent, project.root, *(file.parent for file in preambles + included)])
    own = _bibliography_names(text)
    files, missing = [], []
    for name in dict.fromkeys([*own, *_bibliography_names("\n".join(shared))][:_MOST_BIBLIOGRAPHIES]):
        spelled = name.replace("\\jobname", project.main.stem)
        spellings = spelled if spelled.endswith(".bib") else f"{spelled}.bib", spelled
        places = [folder / each for folder in folders for each in spellings]
        if file := project.find(places):
            files.append(file)
        elif name in own:
            missing.append(places[0])
    return files, missing


def blocks_of(body: str) -> Iterator[Block]:
    """The headings and paragraphs of LaTeX that has been expanded."""

    def mark(match: re.Match[str], arguments: Arguments) -> tuple[str, int]:
        if match[2]:
            return heading_mark("Abstract" if match[2] == "begin" else ""), match.end()
        given, end = arguments.after(match.end(), 1)
        heading = "".join(given)
        if match[1] == "abstract":
            return heading_mark("Abstract") + heading + heading_mark(""), end
        return heading_mark(heading, _LEVELS[match[1]]) if match[1] else f"\n\n{heading.rstrip('.')}. ", end

    body = _DISPLAY.sub(" ", _NOT_PROSE.sub(" ", _REFERENCES.sub(" ", body)))
    body = _FLOAT.sub(lambda each: f"\n\n{' '.join(arguments_of('(?:sub)?caption', each[0]))}\n\n", body)
    parts = map(without_commands, rewrite(body, _HEADING, mark).split("\0"))
    return marked_blocks(re.sub(r"\\par\b", "\n\n", "\0".join(parts)))


def without_commands(text: str) -> str:
    """Without citations, layout, and the commands whose arguments are not prose."""
    text = rewrite(
        _CITE.sub("", text),
        _SILENT_COMMAND,
        lambda match, arguments: ("", arguments.after(match.end(), _ARGUMENT_COUNTS[match[1]])[1]),
    )
    text = re.sub(r"(?<!\\)~|\\\\(?:\[[^\[\]]{0,20}\])?", " ", _LAYOUT.sub(" ", text))
    text = text.replace("``", "“").replace("''", "”").replace("---", "—").replace("--", "–")
    return re.sub(
        r"(?<=\w) ++(?=[.,;](?:\s|$)|\))| ?\([ ,;]*+\)", "", text
    )  # what citations and references leave behind
