"""Write the tagger as an int8 ONNX graph, and read one back as weights to train further."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import onnx
import onnx.parser
import torch

from coherlint_trainer.files import TrainerError
from coherlint_trainer.onnx_tensors import Tensors, int8_tensors, norm_tensors, to_array
from coherlint_trainer.tagger.network import Tagger

# Sum stands for Add before a LayerNormalization, because the fused pair is the slower.
_GRAPH = """
<ir_version: 9, opset_import: ["" : 20, "com.microsoft" : 1]>
tagger (int64[1, tokens] ids, int64[1, tokens, 4] features, int64[words] firsts)
    => (float[1, words, {tags}] logits)
<int64[1] origin = {{0}}, int64[1] third = {{2}}>
{{
    rounded = Gather(pieces, ids)
    whole = Cast<to = 1>(rounded)
    step = Gather(pieces_scale, ids)
    piece = Mul(whole, step)
    each = Gather(feature_rows, features)
    feature = ReduceSum<keepdims = 0>(each, third)
    count = Shape<start = 1>(ids)
    place = Slice(places, origin, count)
    summed = Sum(piece, feature, place)
    x0 = LayerNormalization<epsilon = {epsilon}>(summed, input_gain, input_bias)
    {layers}
    word = Gather<axis = 1>(x{depth}, firsts)
    inner = {product}(word, head, head_scale, "", head_bias)
    active = com.microsoft.FastGelu(inner)
    normed = LayerNormalization<epsilon = 1e-5>(active, normed_gain, normed_bias)
    product = MatMul(normed, output)
    logits = Add(product, output_bias)
}}
"""
_LAYER = """
    q{n} = {product}(x{n}, query{n}, query{n}_scale, "", query{n}_bias)
    k{n} = {product}(x{n}, key{n}, key{n}_scale, "", key{n}_bias)
    v{n} = {product}(x{n}, value{n}, value{n}_scale, "", value{n}_bias)
    seen{n} = com.microsoft.MultiHeadAttention<num_heads = {heads}>(q{n}, k{n}, v{n})
    mixed{n} = {product}(seen{n}, mix{n}, mix{n}_scale, "", mix{n}_bias)
    joined{n} = Sum(x{n}, mixed{n})
    y{n} = LayerNormalization<epsilon = {epsilon}>(joined{n}, middle{n}_gain, middle{n}_bias)
    wide{n} = {product}(y{n}, up{n}, up{n}_scale, "", up{n}_bias)
    active{n} = com.microsoft.FastGelu(wide{n})
    narrow{n} = {product}(active{n}, down{n}, down{n}_scale, "", down{n}_bias)
    total{n} = Sum(y{n}, narrow{n})
    x{next} = LayerNormalization<epsilon = {epsilon}>(total{n}, last{n}_gain, last{n}_bias)
"""


@torch.no_grad()
def tagger_graph(tagger: Tagger) -> onnx.ModelProto:
    config, output = tagger.encoder.config, tagger.head[3]
    if (config.model_type, config.hidden_act) != ("bert", "gelu"):
        raise TrainerError(f"a tagger must start from a BERT encoder, and {tagger.base} is none")
    shared = {
        "epsilon": f"{config.layer_norm_eps:e}",
        "product": "com.microsoft.DynamicQuantizeMatMul",
    }
    depth, heads = config.num_hidden_layers, config.num_attention_heads
    layers = "".join(_LAYER.format(n=n, next=n + 1, heads=heads, **shared) for n in range(depth))
    text = _GRAPH.format(layers=layers, depth=depth, tags=output.out_features, **shared)

    embeddings = tagger.encoder.embeddings
    pieces = to_array(tagger.piece_embeddings(torch.arange(len(tagger.offset_rows))))
    scale = np.abs(pieces).max(1, keepdims=True).clip(min=1e-9) / 127
    tensors: Tensors = {
        "pieces": (pieces / scale).round().astype(np.int8),
        "pieces_scale": scale,
        "feature_rows": to_array(tagger.features.weight),
        "places": to_array(
            embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
        ),
        "output": to_array(output.weight.T),
        "output_bias": to_array(output.bias),
    }
    for name, part in _parts(tagger):
        tensors |= (int8_tensors if isinstance(part, torch.nn.Linear) else norm_tensors)(name, part)
    network = onnx.parser.parse_model(text)
    network.graph.initializer.extend(onnx.numpy_helper.from_array(x, n) for n, x in tensors.items())
    return network


@torch.no_grad()
def load_graph(tagger: Tagger, network: bytes) -> None:
    """Rounding moves the weights less than a few steps of training do, so none other are kept."""
    stored = onnx.load_from_string(network).graph.initializer
    tensors = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in stored}
    for name, part in _parts(tagger):
        is_linear = isinstance(part, torch.nn.Linear)
        part.weight.copy_(
            (tensors[name] * tensors[f"{name}_scale"]).T if is_linear else tensors[f"{name}_gain"]
        )
        part.bias.copy_(tensors[f"{name}_bias"])
    embeddings, output = tagger.encoder.embeddings, tagger.head[3]
    output.weight.copy_(tensors["output"].T)
    output.bias.copy_(tensors["output_bias"])
    tagger.features.weight.copy_(tensors["feature_rows"])
    embeddings.position_embeddings.weight.copy_(
        tensors["places"] - embeddings.token_type_embeddings.weight[0]
    )
    offsets = tensors["pieces"] * tensors["pieces_scale"] - embeddings.word_embeddings.weight
    tuned = tagger.tune_pieces(offsets.norm(dim=1))
    tagger.offsets.weight[1 : len(tuned) + 1] = offsets[tuned]


def _parts(tagger: Tagger) -> Iterator[tuple[str, Any]]:
    """The int8 layers and the normalisations, with their names in the graph."""
    yield "input", tagger.encoder.embeddings.LayerNorm
    for n, layer in enumerate(tagger.encoder.encoder.layer):
        attention = layer.attention
        yield from (
            (f"{name}{n}", getattr(attention.self, name)) for name in ("query", "key", "value")
        )
        yield f"mix{n}", attention.output.dense
        yield f"middle{n}", attention.output.LayerNorm
        yield f"up{n}", layer.intermediate.dense
        yield f"down{n}", layer.output.dense
        yield f"last{n}", layer.output.LayerNorm
    yield "head", tagger.head[0]
    yield "normed", tagger.head[2]
