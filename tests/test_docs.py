"""The docs' `sh` and `python` blocks are run, in order, page by page, and must print what a `text` block below shows.

What needs a network is fenced as `console`.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

NEXT = "=next-example="
ZOTERO = """
@article{transport, title={Fast Approximations of Optimal Transport}, year={2021}, journal={Sample Letters},
  abstract={We approximate the Wasserstein distance between two distributions in near-linear time.}}
@article{rewards, title={Reward Hacking in Learning from Human Feedback}, year={2024}, journal={Sample Letters},
  abstract={Language models exploit the flaws of a learned reward model. We measure when, and limit it.}}
"""
DRAFT = r"""\documentclass{article}\title{Forgetting on Request}\begin{document}
\begin{abstract}We remove the influence of chosen training data from a trained language model.\end{abstract}
\section{Method} Our loss is a Wasserstein distance between the model's outputs before and after \cite{transport}.
\bibliography{refs}\end{document}
"""


def blocks(page, language):
    """Each example, with the output that the page shows for it, if any."""
    pattern = rf"^```{language}\n(.*?)^```\n(?:\n```text\n(.*?)^```)?"
    found = re.findall(pattern, page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [each for each in found if not re.match(r"make |pip |git |source ", each[0])]  # CI itself runs those


EXAMPLES = [(page, language) for page in PAGES for language in ("sh", "python") if blocks(page, language)]


@pytest.mark.parametrize(("page", "language"), EXAMPLES, ids=lambda each: getattr(each, "name", each))
def test_the_examples_run(page, language, seeds, tmp_path):
    for name, text in {"zotero.bib": ZOTERO, "refs.bib": ZOTERO, "draft.tex": DRAFT}.items():
        (tmp_path / name).write_text(text)
    examples, shown = zip(*blocks(page, language), strict=True)
    script = {"sh": f"echo {NEXT}\n", "python": f"print({NEXT!r})\n"}[language].join(examples)
    command = f'set -e; paper-explorer() {{ "{sys.executable}" -m explorer "$@"; }}\n'

    done = subprocess.run(
        ["bash", "-c", command + script] if language == "sh" else [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT), "COLUMNS": "80"},
        capture_output=True,
        encoding="utf-8",
    )

    assert done.returncode == 0, done.stderr
    for printed, expected in zip(done.stdout.split(f"{NEXT}\n"), shown, strict=True):
        assert printed.endswith(expected)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")

    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
