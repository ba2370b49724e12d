"""The model as sentence-transformers runs it: the reference for every graph, and the GPU path. Runs in the child."""

import math
import re
from functools import cache
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from explorer.embedding.hub import locate
from explorer.errors import ModelUnavailable
from explorer.vectors.arrays import Vectors, unit

LONGEST_WINDOW = 512
"""In tokens. Nearly every abstract fits, and time and memory grow with the square of the length."""

_E5 = re.compile(r"(?<![a-z0-9])e5[-_](small|base|large)(?!.*instruct)", re.IGNORECASE)


@cache
def load_pipeline(name: str, revision: str, device: str) -> SentenceTransformer:
    """Load a model in fp32, with its `query` and `document` prompts set. No code that comes with it is run."""
    folder, _ = locate(name, revision)
    try:
        pipeline = SentenceTransformer(
            str(folder),
            device="cpu",
            trust_remote_code=False,
            local_files_only=True,
            # The attention is named because a model's settings could otherwise name a kernel to download.
            model_kwargs={"dtype": torch.float32, "attn_implementation": None},
        )
    except Exception as error:
        if "trust_remote_code" in str(error) or "weights_only" in str(error):
            raise ModelUnavailable(
                f"The model {name} needs its own code to be run, which is never done.\nChoose another model."
            ) from error
        raise
    if LONGEST_WINDOW < (pipeline.max_seq_length or 0) < math.inf:
        pipeline.max_seq_length = LONGEST_WINDOW
    prompts = pipeline.prompts
    usual = prompts.get(pipeline.default_prompt_name or "") or ""
    query = prompts.get("query") or usual
    document = prompts.get("document") or prompts.get("passage") or prompts.get("corpus") or usual
    if not (query or document) and _E5.search(Path(name).name):  # trained with prefixes that its files do not declare
        query, document = "query: ", "passage: "
    pipeline.prompts = prompts | {"query": query, "document": document}
    return pipeline.to(device).eval()


def encode(pipeline: SentenceTransformer, texts: list[str], *, query: bool) -> Vectors:
    """Unit vectors of queries or of papers, each cut at the model's window."""
    method = pipeline.encode_query if query else pipeline.encode_document
    return unit(np.asarray(method(texts, batch_size=_batch_size(pipeline), show_progress_bar=False)))


def encode_tokens(pipeline: SentenceTransformer, ids: list[list[int]]) -> Vectors:
    """Unit vectors of texts that are tokenised already."""
    mask = np.arange(max(map(len, ids))) < np.array([len(row) for row in ids])[:, None]
    padded = np.full(mask.shape, pipeline.tokenizer.pad_token_id or 0, dtype=np.int64)
    padded[mask] = np.concatenate(ids)
    rows, masks = (torch.from_numpy(a).long().to(pipeline.device).split(_batch_size(pipeline)) for a in (padded, mask))
    with torch.inference_mode():
        batches = [pipeline({"input_ids": a, "attention_mask": b}) for a, b in zip(rows, masks, strict=True)]
        return unit(torch.cat([batch["sentence_embedding"] for batch in batches]).cpu().numpy())


def _batch_size(pipeline: SentenceTransformer) -> int:
    """About 16,000 tokens on a GPU, which fills it without exhausting a small one's memory."""
    return 4 if pipeline.device.type == "cpu" else max(int(16384 // min(pipeline.max_seq_length or 256, 2048)), 1)
