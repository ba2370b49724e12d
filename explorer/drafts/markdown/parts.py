"""The Markdown that pandoc would see: no comments or code, and every included file in place. No code is run."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from explorer.drafts.latex.document import blocks_of, cite_keys
from explorer.drafts.latex.expanding import INPUT, expanded
from explorer.drafts.markdown.settings import Settings, load_yaml, strings_in
from explorer.drafts.project import Project
from explorer.errors import UnreadableFile

# pandoc takes metadata from a block anywhere, but a rule looks the same and so has a blank line after it.
_METADATA = re.compile(
    r"(?:\A\s*+---[ \t]*+\n\s*+|(?<=\n\n)---[ \t]*+\n)(?=[\"']?[\w-]++[\"']? *+:|#|\{)"
    r"(?P<yaml>(?:(?!(?:---|\.\.\.)[ \t]*+$).*+\n)++)(?:---|\.\.\.)[ \t]*+$",
    re.MULTILINE,
)
_TITLE_BLOCK = re.compile(r"\A% *(.*)\n(?:%.*\n){0,2}")
_HIDDEN = re.compile(
    r"<!--(?:(?!<!--).)*?-->|<(?P<tag>script|style)\b(?:(?!<(?P=tag)).)*?</(?P=tag)>"
    r"|^[ \t>]*+(?P<fence>`{3,}+|~{3,}+)(?P<info>[^\n`]*+(?:`r [^\n`]*+`[^\n`]*+)*+)$"
    r"|(?<!`)(?P<ticks>`{1,2}+)(?P<inline>[^`\n]++)(?P=ticks)",
    re.DOTALL | re.MULTILINE,
)
_SHORTCODE = re.compile(r"(?<!\{)\{\{< *+include ++[\"']?([^{}\n\"']{1,300}?)[\"']? ?>\}\}")
_RUNS = re.compile(r"\{(?:r|python|julia|ojs|bash|stata|mermaid|dot|tikz|cat)\b", re.IGNORECASE)
_IS_TEXT = re.compile(r"\{ ?(?:=|asis|block|theorem|lemma|definition|example|remark|note|admonition|figure)")
_READS_FILES = re.compile(r"child|knit_expand|read_?(?:lines|utf8|file|text)|include_?markdown|\bopen\(", re.IGNORECASE)
_IS_OFF = re.compile(r"\beval *[=:] *(?:F|FALSE|false)\b")
_QUOTED = r"[\"'][^\"'\n]{1,200}[\"']"
_FILE_NAME = re.compile(
    rf"(?:file\.path|here)\((?P<pieces>(?:{_QUOTED}, ?){{1,9}}{_QUOTED})|(?P<quoted>{_QUOTED})"
    r"|(?<=[ \[,])(?P<bare>[\w./-]{1,200}+)(?=[,\]]| *$)",
    re.MULTILINE,
)
_IS_MARKDOWN = re.compile(r"(?i)\w\.(?:[qr]?md|r?markdown)$")
_CAPTION = re.compile(
    r"(?:\b(?:fig|tbl|tab)[-.](?:sub)?cap|\bcaption) *+"
    r"(?:[=:] *+(?:\"((?:\\.|[^\"\\])*+)\"|'([^']*+)')|: *+(.*+(?:\n  +.*+)*+))"
)


class Parts:
    """Puts included files in place, and gathers what they say besides their prose."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.settings = Settings()
        self.code: list[str] = []
        """What would be run, and raw LaTeX. Either may cite."""
        self.keys: set[str] = set()
        """Those that included LaTeX cites."""
        self.missing: list[str] = []

    def body(self, source: str, within: tuple[Path, ...]) -> str:
        """`within` are the files that hold `source`, one in the other."""
        if title_block := _TITLE_BLOCK.match(source):
            self.settings.fields.setdefault("title", title_block[1])
        source = source[title_block.end() if title_block else 0 :]
        if front := _METADATA.match(source):
            source = self._metadata(front, within[-1], is_sure=True) + source[front.end() :]
        text = "".join(self._live(source, within))
        return _METADATA.sub(lambda block: self._metadata(block, within[-1], is_sure=False), text)

    def included(self, name: str, within: tuple[Path, ...]) -> str:
        # Quarto takes every name as relative to the main file. R Markdown starts from the file that has it.
        project = self._project
        places = [project.place_of(name, beside) for beside in (project.main, within[-1])]
        if file := project.find([*places, project.root / name]):
            return self.file(file, within)
        self.missing.append(name)
        return ""

    def file(self, file: Path, within: tuple[Path, ...]) -> str:
        text = self._project.include(file, within)
        if file.suffix == ".tex":
            return self._latex(text)
        return f"\n\n{self.body(notebook_text(text, file) if file.suffix == '.ipynb' else text, (*within, file))}\n\n"

    def _metadata(self, block: re.Match[str], file: Path, *, is_sure: bool) -> str:
        """What is left of the block in the text. A later file's title is the heading of its part."""
        fields = load_yaml(block["yaml"])
        if fields is None and is_sure and not block["yaml"].startswith("#"):
            raise UnreadableFile("The draft's front matter is not valid YAML. A title with a colon in it needs quotes.")
        if not fields or not (is_sure or fields.keys() & {"title", "abstract", "bibliography", "references", "nocite"}):
            return block[0]
        is_part = "title" in self.settings.fields
        self.settings.add(fields, file, self._project)
        title = " ".join(strings_in(fields.get("title"))).strip()
        return f"# {title}\n" if is_part and title else ""

    def _live(self, source: str, within: tuple[Path, ...]) -> Iterator[str]:
        done = position = 0
        unclosed: list[str] = []
        while match := _HIDDEN.search(source, position):
            position, fence = match.end(), match["fence"]
            if fence and any(map(fence.startswith, unclosed)):
                continue
            end = re.compile(rf"^[ \t>]*+{fence}{fence[0]}*+[ \t]*$", re.M).search(source, position) if fence else match
            if end is None:  # as for pandoc, it is text
                unclosed.append(fence)
                continue
            yield self._with_includes(source[done : match.start()], within)
            if fence:
                yield f"\n{self._chunk(match['info'].strip(), source[position : end.start()], within)}\n"
            elif match["inline"]:
                yield self._inline(match["inline"], source[max(0, match.start() - 20) : position + 8], within)
            done = position = end.end()
        yield self._with_includes(source[done:], within)

    def _with_includes(self, text: str, within: tuple[Path, ...]) -> str:
        text = INPUT.sub(lambda command: self._latex(command[0]), text)
        return _SHORTCODE.sub(lambda shortcode: self.included(shortcode[1].strip(), within), text)

    def _inline(self, code: str, around: str, within: tuple[Path, ...]) -> str:
        if re.match(r"r |\{\w+\} ", code):
            return self._run(code, within)
        if re.search(r"\{cite[:\w]*\}`", around[:21]):  # MyST's {cite}`key`
            return f"\\cite{{{code}}}"
        return code if "`{=" in around[-9:] else re.sub(r"[@\\<]", "", code)  # raw LaTeX cites, and code does not

    def _chunk(self, info: str, code: str, within: tuple[Path, ...]) -> str:
        """The prose that a fenced block stands for. A listing has none."""
        if info.startswith("{include}"):
            return self.included(info.removeprefix("{include}").strip(), within)
        if _IS_TEXT.match(info):
            return self._latex(code) if "tex" in info else self._with_includes(code, within)
        if not _RUNS.match(info):
            self.code.append(info)  # a listing's caption
            return ""
        code = re.sub(r"(?m)^[ \t]*+#(?! ?\|).*", "", code)
        code = re.sub(r"(?m)^[ \t]*+(?:# ?|//|%%)\| ?", "", f"{info}\n{code}")  # options are written as comments
        captions = ("".join(caption).strip("|>- \n") for caption in _CAPTION.findall(code))
        return "\n\n".join([*(" ".join(caption.split()) for caption in captions), self._run(code, within)])

    def _run(self, code: str, within: tuple[Path, ...]) -> str:
        """The child documents that some code names."""
        self.code.append(code)
        if not _READS_FILES.search(code) or _IS_OFF.search(code):
            return ""
        names = (re.sub(r"[\"'], ?[\"']", "/", "".join(name)).strip("\"'") for name in _FILE_NAME.findall(code))
        return "".join(self.included(name, within) for name in filter(_IS_MARKDOWN.search, names))

    def _latex(self, source: str) -> str:
        text, _, missing = expanded(source, self._project)
        self.code.append(text)
        self.keys |= cite_keys(text)
        self.missing += missing
        blocks = (
            f"{'#' * max(1, each.level)} {each.text}" if each.kind == "heading" else each.text
            for each in blocks_of(text)
        )
        return "\n\n".join(" ".join(block.replace("\1", "").split()) for block in ["", *blocks, ""])


def notebook_text(source: str, file: Path) -> str:
    """A Jupyter notebook as the Markdown that Quarto makes of it."""
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(source or '{"cells":[]}')["cells"]]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise UnreadableFile(f"{file} is not a sound notebook. Save it again.") from None
    return "\n\n".join(f"````{{python}}\n{text}\n````" if kind == "code" else text for kind, text in cells)
