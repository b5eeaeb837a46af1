"""Write ALBERT as an ONNX loop over its one shared layer, which can stop at any layer.

A general exporter unrolls the layers. onnxruntime then packs the same weights twelve times, which
slows loading and crowds the processor's cache.
"""

from typing import Any

import numpy as np
import onnx
import onnx.parser

from coherlint_trainer.onnx_tensors import (
    Tensors,
    int8_tensors,
    norm_tensors,
    table_tensors,
    to_array,
)

# `stop` is for the judge, which reads `hidden`. With its default, this is a token classifier.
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
    body = next(node for node in network.graph.node if node.op_type == "Loop").attribute[0].g
    layer = model.albert.encoder.albert_layer_groups[0].albert_layers[0]
    for graph, tensors in (network.graph, _outer(model)), (body, _inner(layer)):
        graph.initializer.extend(onnx.numpy_helper.from_array(x, n) for n, x in tensors.items())
    return network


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
    attention, down = layer.attention, layer.ffn_output
    return {
        **int8_tensors("query", attention.query),
        **int8_tensors("key", attention.key),
        **int8_tensors("value", attention.value),
        **int8_tensors("mix", attention.dense),
        **norm_tensors("middle", attention.LayerNorm),
        **int8_tensors("up", layer.ffn),
        **int8_tensors("down", down.bulk),
        "damping": to_array(down.damping),
        "channels": to_array(down.channels),
        "outliers": to_array(down.outliers.weight.T),
        **norm_tensors("output", layer.full_layer_layer_norm),
    }
