"""A prepared model on disk: a folder with a tokenizer, one ONNX graph a precision, and a manifest."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

MANIFEST = "manifest.json"
TOKEN_VECTORS = "token_vectors.npy"
"""A large vocabulary's input vectors, which are kept outside the graphs."""

_EXPORTER = 2  # raised whenever more models can be exported, so that those which failed are tried again


@dataclass(frozen=True)
class Prepared:
    """What is known of a model without loading it.

    `window` is the number of tokens that it reads, or None if it has no limit or no tokenizer file. `graphs` maps
    each precision that passed its check to the seconds that one core took for a window; if it is empty, only
    sentence-transformers can run the model.
    """

    folder: Path
    revision: str
    dimension: int
    window: int | None
    query_prefix: str
    paper_prefix: str
    graphs: dict[str, float]

    def graph(self, precision: str) -> Path:
        """The graph for a precision. An int8 index stays usable on a machine where int8 failed its check."""
        return self.folder / f"{precision if precision in self.graphs else 'fp32'}.onnx"

    def files(self, precision: str | None) -> list[Path]:
        """The tokenizer's files and, given a precision, those of its graph."""
        stems = ["tokenizer", self.graph(precision).stem, Path(TOKEN_VECTORS).stem] if precision else ["tokenizer"]
        return [path for path in self.folder.iterdir() if path.stem in stems]


def write_manifest(prepared: Prepared) -> None:
    """Declare the folder complete, once its files are safely on disk."""
    sizes = {}
    for path in prepared.folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
        sizes[path.name] = path.stat().st_size
    facts = {name: value for name, value in vars(prepared).items() if name != "folder"}
    manifest = {"model": facts, "sizes": sizes, "exporter": _EXPORTER}
    (prepared.folder / MANIFEST).write_text(json.dumps(manifest, indent=2), encoding="utf-8")


def read_prepared(folder: Path) -> Prepared | None:
    """None if the folder is absent, damaged, or has no graph because an older exporter failed."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        # Weights are mapped, so a shortened file would crash the process.
        whole = all((folder / name).stat().st_size == size for name, size in manifest["sizes"].items())
        settled = manifest["model"]["graphs"] or manifest.get("exporter", 1) >= _EXPORTER
        return Prepared(folder, **manifest["model"]) if whole and settled else None
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None
