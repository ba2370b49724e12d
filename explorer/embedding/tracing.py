"""Recording a whole pipeline, pooling included, as an ONNX graph from one text's tokens to its vector."""

from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer


class _OneText(torch.nn.Module):
    def __init__(self, pipeline: SentenceTransformer) -> None:
        super().__init__()
        self.pipeline = pipeline

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        features = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        vectors: torch.Tensor = self.pipeline(features)["sentence_embedding"]
        return vectors


def trace(pipeline: SentenceTransformer, samples: list[list[int]], target: Path, *, int8: bool) -> None:
    """Write the graph."""
    pipeline[0].auto_model.set_attn_implementation("eager")
    with torch.no_grad():
        torch.onnx.export(
            _OneText(pipeline).eval(),
            (torch.tensor(samples[:1]),),
            str(target),
            input_names=["ids"],
            dynamic_axes={"ids": {1: "tokens"}},
            opset_version=17,
            dynamo=False,
        )
    if int8:
        from onnxruntime.quantization import quantize_dynamic

        quantize_dynamic(target, target, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)
