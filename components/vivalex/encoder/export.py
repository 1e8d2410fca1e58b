"""Swap a trained component's transformer for its int8 ONNX graph."""

import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_model
from spacy.language import Language

from .onnx import OnnxShim
from .pieces import Encoder, find_encoder, get_tokenizer
from .transformer import hf_objects


class _Serving(torch.nn.Module):
    """The network for one unpadded sequence, with an int8 embedding table scaled row by row."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.network = hf_objects(encoder).transformer.cpu().eval()
        self.network.set_attn_implementation("eager")
        table = self.network.get_input_embeddings().weight.detach()
        self.scales = table.abs().amax(1, keepdim=True).clamp(min=1e-9) / 127
        self.table = (table / self.scales).round().to(torch.int8)
        self.marks = torch.tensor(encoder.ops.to_numpy(encoder.get_param("marks")))

    def forward(self, ids: torch.Tensor, marks: torch.Tensor) -> torch.Tensor:
        embeddings = self.table[ids].float() * self.scales[ids] + self.marks[marks]
        return self.network(inputs_embeds=embeddings).last_hidden_state


def to_onnx(encoder: Encoder) -> bytes:
    serving = _Serving(encoder)
    config = serving.network.config
    example = torch.ones(1, 5, dtype=torch.int64)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        logging.disable(logging.WARNING)
        traced, quantized = Path(folder, "traced.onnx"), Path(folder, "int8.onnx")
        torch.onnx.export(
            serving,
            (example, example.clone()),
            traced,
            input_names=["ids", "marks"],
            output_names=["vectors"],
            dynamic_axes={name: {1: "pieces"} for name in ("ids", "marks", "vectors")},
            opset_version=17,
            dynamo=False,
        )
        options = FusionOptions("bert")
        options.enable_embed_layer_norm = False
        fused = optimize_model(
            str(traced), "bert", config.num_attention_heads, config.hidden_size, options, 1
        )
        quantize_dynamic(
            fused.model,
            quantized,
            op_types_to_quantize=["MatMul", "Attention"],
            per_channel=True,
            reduce_range=True,  # full-range weights overflow on processors without VNNI
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
        logging.disable(logging.NOTSET)
        graph = onnx.load(quantized)
    for node in graph.graph.node:
        node.doc_string = ""  # stack traces, with this machine's paths
    return graph.SerializeToString()


def add_exported(nlp: Language, source: Language, name: str) -> None:
    """Add `source`'s component to `nlp`, with the same head and settings, on ONNX Runtime."""
    trained: Any = source.get_pipe(name)
    encoder = find_encoder(trained.model)
    config = dict(source.config.interpolate()["components"][name])
    serving_encoder = {
        "@architectures": "vivalex.OnnxEncoder.v1",
        "width": encoder.get_dim("nO"),
        "threads": 1,
    }
    config["model"] = {**config["model"], "encoder": serving_encoder}
    exported: Any = nlp.add_pipe(config.pop("factory"), name, config=config)
    model = exported.model
    shim = OnnxShim(1, to_onnx(encoder), get_tokenizer(encoder).to_str())
    model.layers[0].shims[0].from_bytes(shim.to_bytes())
    for head, trained_head in zip(model.layers[1:], trained.model.layers[1:], strict=True):
        head.from_bytes(trained_head.to_bytes())
    exported.set_state({**trained.get_state(), "model": model.to_bytes()})
