"""Write ALBERT as an ONNX loop over its one shared layer, and read one back.

A general exporter unrolls the layers. onnxruntime then packs the same weights twelve times, which
slows loading and crowds the processor's cache.
"""

from typing import Any

import numpy as np
import onnx
import onnx.parser
import torch
from transformers import AlbertConfig, AlbertForTokenClassification

from coherlint.models.classes import OUTPUTS
from coherlint_trainer.files import TrainerError
from coherlint_trainer.onnx_tensors import (
    Tensors,
    int8_tensors,
    load_int8,
    load_norm,
    norm_tensors,
    stored_tensors,
    table_tensors,
    to_array,
)

# The judge of a model folder of format 2 sets `stop` and reads `hidden`.
# Sum stands for Add before a LayerNormalization, because the fused pair is the slower.
_GRAPH = """
<ir_version: 9, opset_import: ["" : 20, "com.microsoft" : 1]>
albert (
    int64[1, tokens] input_ids, int64[1, tokens] token_type_ids, int64[1, tokens] attention_mask,
    int64 stop
) => (float[1, tokens, {classes}] logits, float[1, tokens, {width}] hidden)
<int64[1] origin = {{0}}>
{{
    small = Gather(words, input_ids)
    steps = Cast<to = 1>(small)
    scale = Gather(words_scale, input_ids)
    word = Mul(steps, scale)
    kind = Gather(types, token_type_ids)
    count = Shape<start = 1>(input_ids)
    place = Slice(places, origin, count)
    summed = Sum(word, kind, place)
    normed = LayerNormalization<epsilon = {epsilon}>(summed, input_gain, input_bias)
    widened = MatMul(normed, widen)
    embedded = Add(widened, widen_bias)
    hidden = Loop(stop, "", embedded) <body = layer (
        int64 turn, bool more, float[1, tokens, {width}] x
    ) => (bool again, float[1, tokens, {width}] y) {{
        again = Identity(more)
        q = com.microsoft.DynamicQuantizeMatMul(x, query, query_scale, "", query_bias)
        k = com.microsoft.DynamicQuantizeMatMul(x, key, key_scale, "", key_bias)
        v = com.microsoft.DynamicQuantizeMatMul(x, value, value_scale, "", value_bias)
        seen = com.microsoft.MultiHeadAttention<num_heads = {heads}>(q, k, v)
        mixed = com.microsoft.DynamicQuantizeMatMul(seen, mix, mix_scale, "", mix_bias)
        joined = Sum(x, mixed)
        middle = LayerNormalization<epsilon = {epsilon}>(joined, middle_gain, middle_bias)
        wide = com.microsoft.DynamicQuantizeMatMul(middle, up, up_scale, "", up_bias)
        active = com.microsoft.FastGelu(wide)
        damped = Mul(active, damping)
        bulk = com.microsoft.DynamicQuantizeMatMul(damped, down, down_scale, "", down_bias)
        wild = Gather<axis = 2>(active, channels)
        apart = MatMul(wild, outliers)
        total = Sum(middle, bulk, apart)
        y = LayerNormalization<epsilon = {epsilon}>(total, output_gain, output_bias)
    }}>
    product = MatMul(hidden, head)
    logits = Add(product, head_bias)
}}
"""


def fits(config: Any) -> bool:
    return bool(
        config.model_type == "albert"
        and config.num_hidden_groups == config.inner_group_num == 1
        and config.hidden_act == "gelu_pytorch_tanh"
        and config.intermediate_size >= 2 * config.hidden_size > 32
    )


def albert_graph(model: Any) -> onnx.ModelProto:
    """`model` must have been through `protect_outliers`."""
    config = model.config
    network = onnx.parser.parse_model(
        _GRAPH.format(
            width=config.hidden_size,
            heads=config.num_attention_heads,
            classes=config.num_labels,
            epsilon=f"{config.layer_norm_eps:e}",
        )
    )
    body = _node(network.graph, "Loop").attribute[0].g
    layer = model.albert.encoder.albert_layer_groups[0].albert_layers[0]
    for graph, tensors in (network.graph, _outer(model)), (body, _inner(layer)):
        graph.initializer.extend(onnx.numpy_helper.from_array(x, n) for n, x in tensors.items())
    return network


@torch.no_grad()
def load_albert(network: bytes) -> Any:
    """The model that `albert_graph` wrote, with its weights as they were rounded."""
    graph = onnx.load_from_string(network).graph
    if graph.name != "albert":
        raise TrainerError("only an ALBERT is read back from a model folder: give its `weights`")
    body = _node(graph, "Loop").attribute[0].g
    tensors = stored_tensors(graph) | stored_tensors(body)
    config = AlbertConfig(
        *tensors["words"].shape,
        hidden_size=tensors["up"].shape[0],
        intermediate_size=tensors["up"].shape[1],
        num_hidden_layers=int(tensors["stop"]),
        num_attention_heads=_node(body, "MultiHeadAttention").attribute[0].i,
        layer_norm_eps=_node(body, "LayerNormalization").attribute[0].f,
        max_position_embeddings=len(tensors["places"]),
        type_vocab_size=len(tensors["types"]),
        hidden_act="gelu_pytorch_tanh",
        id2label=dict(enumerate(OUTPUTS[: len(tensors["head_bias"])])),
    )
    model = AlbertForTokenClassification(config)
    tables, encoder = model.albert.embeddings, model.albert.encoder
    tables.word_embeddings.weight.copy_(tensors["words"] * tensors["words_scale"])
    tables.token_type_embeddings.weight.copy_(tensors["types"])
    tables.position_embeddings.weight.copy_(tensors["places"])
    load_norm("input", tables.LayerNorm, tensors)
    for name, linear in ("widen", encoder.embedding_hidden_mapping_in), ("head", model.classifier):
        linear.weight.copy_(tensors[name].T)
        linear.bias.copy_(tensors[f"{name}_bias"])
    layer = encoder.albert_layer_groups[0].albert_layers[0]
    for name, part in _layer_parts(layer, layer.ffn_output).items():
        (load_int8 if isinstance(part, torch.nn.Linear) else load_norm)(name, part, tensors)
    layer.ffn_output.weight.mul_(tensors["damping"])
    layer.ffn_output.weight[:, tensors["channels"]] = tensors["outliers"].T
    return model


def _node(graph: onnx.GraphProto, kind: str) -> Any:
    return next(node for node in graph.node if node.op_type == kind)


def _outer(model: Any) -> Tensors:
    embeddings, widen = model.albert.embeddings, model.albert.encoder.embedding_hidden_mapping_in
    return {
        **table_tensors("words", embeddings.word_embeddings.weight),
        "types": to_array(embeddings.token_type_embeddings.weight),
        "places": to_array(embeddings.position_embeddings.weight),
        **norm_tensors("input", embeddings.LayerNorm),
        "widen": to_array(widen.weight.T),
        "widen_bias": to_array(widen.bias),
        "head": to_array(model.classifier.weight.T),
        "head_bias": to_array(model.classifier.bias),
        "stop": np.array(model.config.num_hidden_layers, np.int64),
    }


def _inner(layer: Any) -> Tensors:
    down = layer.ffn_output
    tensors = {
        "damping": to_array(down.damping),
        "channels": to_array(down.channels),
        "outliers": to_array(down.outliers.weight.T),
    }
    for name, part in _layer_parts(layer, down.bulk).items():
        tensors |= (int8_tensors if isinstance(part, torch.nn.Linear) else norm_tensors)(name, part)
    return tensors


def _layer_parts(layer: Any, down: torch.nn.Linear) -> dict[str, Any]:
    """The int8 layers and the normalisations, by their names in the graph."""
    attention = layer.attention
    return {
        "query": attention.query,
        "key": attention.key,
        "value": attention.value,
        "mix": attention.dense,
        "middle": attention.LayerNorm,
        "up": layer.ffn,
        "down": down,
        "output": layer.full_layer_layer_norm,
    }
