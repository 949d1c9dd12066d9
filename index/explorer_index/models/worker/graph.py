"""From a torch model to the graph that onnxruntime runs."""

from pathlib import Path
from typing import Any

import torch
from transformers import AttentionInterface

from explorer_index.models.model_cache import GRAPH_FILE, WEIGHTS_FILE
from explorer_index.models.onnx_runner import quiet_onnxruntime


class _TokensToVector(torch.nn.Module):  # type: ignore[misc]
    """The whole model with its pooling, for one unpadded text."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: Any) -> Any:
        features = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        return self.model(features)["sentence_embedding"]


class _FusedAttention(torch.autograd.Function):  # type: ignore[misc]
    """Attention as one of onnxruntime's operators. Each argument is (text, token, head × width)."""

    @staticmethod
    def forward(_: Any, query: Any, key: Any, value: Any, heads: int, scale: float) -> Any:
        return value.clone()  # tracing needs only the shape

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int, scale: float) -> Any:
        name = "com.microsoft::MultiHeadAttention"
        return graph.op(name, query, key, value, num_heads_i=heads, scale_f=scale).setType(
            value.type()
        )


def _attend(
    _layer: Any, query: Any, key: Any, value: Any, _mask: Any, scaling: float, **_: Any
) -> tuple[Any, None]:
    heads, width = int(query.shape[1]), int(query.shape[3])
    joined = (part.transpose(1, 2).reshape(1, -1, heads * width) for part in (query, key, value))
    return _FusedAttention.apply(*joined, heads, scaling), None


def trace(model: Any, ids: list[int], target: Path) -> None:
    """This spoils the model for any other use."""
    transformer = model.transformers_model
    # In BERT every token sees every other, so no mask is needed. Others have windows or biases.
    if transformer is not None and transformer.config.model_type == "bert":
        AttentionInterface.register("fused", _attend)
        transformer.set_attn_implementation("fused")
    with torch.no_grad():
        torch.onnx.export(
            _TokensToVector(model).eval(),
            (torch.tensor([ids]),),
            str(target),
            input_names=["ids"],
            dynamic_axes={"ids": {1: "tokens"}},
            dynamo=False,
            opset_version=17,
        )


def quantise(source: Path, target: Path) -> None:
    from onnxruntime.quantization import QuantType, quantize_dynamic

    # reduce_range: without it, sums overflow on processors that lack VNNI. It costs no speed on
    # those that have it, so one export serves every machine that shares a home folder.
    quantize_dynamic(
        source, target, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
    )


def optimise(source: Path, folder: Path) -> None:
    """Do once what onnxruntime would do at every load, and set the weights apart to be mapped."""
    onnxruntime = quiet_onnxruntime()
    options = onnxruntime.SessionOptions()
    # The level above this one would lay the graph out for this processor alone.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(folder / GRAPH_FILE)
    options.add_session_config_entry(
        "session.optimized_model_external_initializers_file_name", WEIGHTS_FILE
    )
    onnxruntime.InferenceSession(
        source,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two operators it joins
    )
