"""The notebooks run as they are, and what is committed of their output is fit for a repository's page."""

import re
from pathlib import Path

import pytest

nbformat = pytest.importorskip("nbformat")
nbclient = pytest.importorskip("nbclient")

FOLDER = Path(__file__).resolve().parent.parent / "notebooks"
SHOWS = {
    "01-quickstart.ipynb": "Adversarial Machine Unlearning",
    "02-map-a-conference.ipynb": "application/vnd.jupyter.widget-view+json",
    "03-your-own-library.ipynb": "Like your",
    "04-survey-a-subject.ipynb": "found around the key phrase",
}

each_notebook = pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("*.ipynb")))


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


@each_notebook
def test_a_notebook_runs_on_the_sample_papers_and_leaves_their_marks_alone(name, seeds, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(FOLDER.parent))
    seeds.mark([paper.id for paper in seeds][::2], "seen")
    papers, notebook = list(seeds), nbformat.read(FOLDER / name, as_version=4)

    nbclient.execute(notebook, cwd=tmp_path, timeout=300)

    assert SHOWS[name] in str(outputs(notebook))
    assert "Warning" not in str([output.get("text") for output in outputs(notebook)])
    assert list(seeds) == papers


@each_notebook
def test_a_committed_notebook_is_small_has_been_run_and_holds_no_local_path(name):
    notebook = nbformat.read(FOLDER / name, as_version=4)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    texts = [
        value for output in outputs(notebook) for key, value in output.get("data", output).items() if "text" in key
    ]

    assert (FOLDER / name).stat().st_size < 250_000
    assert counts == list(range(1, len(counts) + 1))
    assert not re.search(r"(?<![\w./<])/\w+/\w+|\b[A-Z]:\\", str(texts))
