"""A LaTeX draft: its prose by section, the keys that it cites and where their entries are."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from explorer.drafts.draft import Draft, links_in, outline
from explorer.drafts.latex.expanding import expanded
from explorer.drafts.latex.syntax import Arguments, arguments_of, document_of, rewrite, without_comments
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
_TITLES = ("title", "icmltitle")
# Commands whose arguments are not the draft's prose, by how many they take.
_SILENT = {
    0: "maketitle tableofcontents centering appendix newpage clearpage printbibliography twocolumn onecolumn"
    " bigskip medskip smallskip hfill vfill hline linewidth textwidth columnwidth S",
    1: "ref eqref cref Cref autoref pageref label includegraphics url author affiliation affil address institute email"
    " thanks date todo usepackage documentclass bibliography bibliographystyle addbibresource pagestyle thispagestyle"
    " vspace hspace hypersetup graphicspath icmltitlerunning printAffiliationsAndNotice"
    " texorpdfstring scalebox captionof captionsetup colorbox lstinline index " + " ".join(_TITLES),
    2: "setlength setcounter icmlaffiliation icmlcorrespondingauthor icmlsetsymbol newtheorem resizebox",
    3: "newenvironment renewenvironment definecolor",
}
_ARGUMENT_COUNTS = {name: count for count, names in _SILENT.items() for name in names.split()}
_SILENT_COMMAND = re.compile(rf"~?\\({'|'.join(_ARGUMENT_COUNTS)})(?![a-zA-Z])")
_HEADING = re.compile(
    r"\\(chapter|(?:sub){0,2}section|abstract)(?![a-zA-Z])|\\(begin|end)\s*\{abstract\}|\\paragraph(?![a-zA-Z])"
)
_LAYOUT = re.compile(
    r"\\(?:begin|end)\s*\{[^{}]*\}(?:\[[^\[\]]*\]|\{[\d.]*(?:\\[a-z]+|[a-z]{2})?\})*"
    r"|\\[vh]skip ?[-\d.]+ ?[a-z]{2}|\\item ?\[[^\[\]]{0,5}\]"
)


def read_latex(source: str, project: Project) -> Draft:
    text = expanded(source, project)
    body = document_of(text)
    preamble = text[: text.find(body)]
    if abstract := re.search(r"\\abstract\b|\\begin\s*\{abstract\}", preamble):  # where some classes want it
        given, _ = Arguments(preamble).after(abstract.end(), 1)
        inside = given[0] if given else preamble[abstract.end() :].partition("\\end{abstract}")[0]
        body = f"\\abstract{{{inside}}}{body}"
    keys = cite_keys(body) | cite_keys(" ".join(re.findall(r"\\nocite\{[^{}]*\}", preamble)))
    references = "\n".join(_REFERENCES.findall(body))

    files, missing = _bibliographies(text, project)
    # Sources from arXiv come with the typeset list and without the .bib.
    if missing and (typeset := project.find([project.main.with_suffix(".bbl")])):
        references, missing = without_comments(project.text(typeset)), []
    titles = (title for name in _TITLES for title in arguments_of(name, text))
    draft = outline(_prose(next(titles, "")), _paragraphs(body))
    entries = re.split(r"\\bibitem|\\entry", re.sub(r"\\(?:newblock|field|bibinfo|emph|textit)\b", ". ", references))
    return replace(
        draft,
        keys=None if "*" in keys else frozenset(keys),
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


def without_citations(text: str) -> str:
    return _CITE.sub("", text)


def _bibliographies(text: str, project: Project) -> tuple[list[Path], list[Path]]:
    """The files that the draft names: those that exist, and those that do not."""
    lists = arguments_of("bibliography|nobibliography|addbibresource|addglobalbib", text)
    files, missing = [], []
    for name in dict.fromkeys(filter(None, (name.strip() for names in lists for name in names.split(",")))):
        name = name.replace("\\jobname", project.main.stem)
        spellings = name if name.endswith(".bib") else f"{name}.bib", name
        places = [folder / each for folder in (project.main.parent, project.root) for each in spellings]
        if file := project.find(places):
            files.append(file)
        else:
            missing.append(places[0])
    return files, missing


def _paragraphs(body: str) -> Iterator[tuple[str, str]]:
    def mark(match: re.Match[str], arguments: Arguments) -> tuple[str, int]:
        if match[2]:
            return "\0Abstract\0" if match[2] == "begin" else "\0\0", match.end()
        given, end = arguments.after(match.end(), 1)
        heading = "".join(given)
        if match[1] == "abstract":
            return f"\0Abstract\0{heading}\0\0", end
        return f"\0{heading}\0" if match[1] else f"\n\n{heading.rstrip('.')}. ", end

    body = _DISPLAY.sub(" ", _NOT_PROSE.sub(" ", _REFERENCES.sub(" ", body.replace("\0", ""))))
    body = _FLOAT.sub(lambda each: f"\n\n{' '.join(arguments_of('caption', each[0]))}\n\n", body)
    parts = ["", *rewrite(body, _HEADING, mark).split("\0")]
    for heading, text in zip(parts[::2], parts[1::2], strict=True):
        section = _prose(heading)
        for paragraph in re.split(r"\n[ \t]*\n|\\par\b", _prose(text)):
            yield section, paragraph


def _prose(text: str) -> str:
    text = rewrite(
        without_citations(text),
        _SILENT_COMMAND,
        lambda match, arguments: ("", arguments.after(match.end(), _ARGUMENT_COUNTS[match[1]])[1]),
    )
    text = re.sub(r"(?<!\\)~|\\\\(?:\[[^\[\]]{0,20}\])?", " ", _LAYOUT.sub(" ", text))
    text = text.replace("``", "“").replace("''", "”").replace("---", "—").replace("--", "–")
    return re.sub(r"(?<=\w) +(?=[.,;]\s|\))| ?\([ ,;]*\)", "", text)  # what citations and references leave behind
