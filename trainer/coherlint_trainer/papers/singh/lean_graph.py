"""A lean classifier's int8 graphs: layers of the encoder's graph, between other ends.

Each takes the `input_ids` of texts of one length.
"""

import copy
from collections.abc import Mapping

import numpy as np
import onnx
import torch
from onnx.helper import make_graph, make_model, make_node, make_tensor_value_info

from coherlint.models.encoder_text import FEATURES
from coherlint_trainer.encoder.graph import encoder_graph
from coherlint_trainer.encoder.network import Network
from coherlint_trainer.export.onnx_tensors import Tensors, int8_tensors, to_array
from coherlint_trainer.export.outliers import OutliersApart

Peaks = Mapping[str, torch.Tensor]
"""What `input_peaks` gives for the network."""


def states_graph(network: Network, layers: int, peaks: Peaks) -> bytes:
    """It gives every token's state after so many layers."""
    model = encoder_graph(network, {})
    return _graph(model, network, *_outliers_apart(_nodes(model, layers), network, peaks))


def classifier_graph(network: Network, head: torch.nn.Linear, peaks: Peaks) -> bytes:
    """It gives each text's logit."""
    model, depth, nodes = encoder_graph(network, {}), network.shape.depth, []
    layer_nodes, tensors = _outliers_apart(_nodes(model, depth), network, peaks)
    for node in layer_nodes:
        if node.output[0] in (f"mixed{depth - 1}", f"joined{depth - 1}"):
            # Past the last attention, only [CLS] goes on.
            whole, node.input[0] = node.input[0], f"{node.input[0]}_cls"
            nodes.append(make_node("Gather", [whole, "first"], [node.input[0]], axis=1))
        nodes.append(node)
    nodes += [
        make_node("Flatten", [f"x{depth}"], ["at_cls"]),
        make_node("Gemm", ["at_cls", "classifier", "classifier_bias"], ["logit_rows"], transB=1),
        make_node("Squeeze", ["logit_rows", "second"], ["logits"]),
    ]
    tensors |= {"classifier": to_array(head.weight), "classifier_bias": to_array(head.bias)}
    return _graph(model, network, nodes, tensors)


def _nodes(model: onnx.ModelProto, layers: int) -> list[onnx.NodeProto]:
    nodes = [*model.graph.node]
    return nodes[: 1 + [node.output[0] for node in nodes].index(f"x{layers}")]


def _outliers_apart(
    nodes: list[onnx.NodeProto], network: Network, peaks: Peaks
) -> tuple[list[onnx.NodeProto], Tensors]:
    """Give each layer's last product the nodes and the tensors of `OutliersApart`."""
    changed: list[onnx.NodeProto] = []
    tensors: Tensors = {}
    layer_of = {f"narrow{n}": n for n in range(network.shape.depth) if f"layers.{n}.down" in peaks}
    for node in nodes:
        if (n := layer_of.get(node.output[0])) is None:
            changed.append(node)
            continue
        apart = OutliersApart(copy.deepcopy(network.layers[n].down), peaks[f"layers.{n}.down"])
        tensors |= int8_tensors(f"down{n}", apart.bulk) | {
            f"damping{n}": to_array(apart.damping),
            f"channels{n}": to_array(apart.channels),
            f"outliers{n}": to_array(apart.outliers.weight.T),
        }
        node.input[0], node.output[0] = f"damped{n}", f"bulk{n}"
        changed += [
            make_node("Mul", [f"active{n}", f"damping{n}"], [f"damped{n}"]),
            node,
            make_node("Gather", [f"active{n}", f"channels{n}"], [f"large{n}"], axis=2),
            make_node("MatMul", [f"large{n}", f"outliers{n}"], [f"apart{n}"]),
            make_node("Add", [f"bulk{n}", f"apart{n}"], [f"narrow{n}"]),
        ]
    return changed, tensors


def _graph(
    model: onnx.ModelProto, network: Network, nodes: list[onnx.NodeProto], tensors: Tensors
) -> bytes:
    """The last node gives the output. The encoder's own shapes are for one text, so they go."""
    nodes = [
        make_node("Identity", ["input_ids"], ["ids"]),
        make_node("Shape", ["ids"], ["text_count"], end=1),
        make_node("Concat", ["text_count", "head_count"], ["of_heads"], axis=0),
        *nodes,
    ]
    tensors = tensors | {
        "features": np.full((1, 1, 1), len(FEATURES), np.int64),
        "head_count": np.array([network.shape.heads], np.int64),
        "by_head": np.array([0, 0, network.shape.heads, -1], np.int64),
    }
    kept = {name for node in nodes for name in node.input} - {"of_heads", *tensors}
    graph = make_graph(
        nodes,
        "classifier",
        [make_tensor_value_info("input_ids", onnx.TensorProto.INT64, ["texts", "tokens"])],
        [make_tensor_value_info(nodes[-1].output[0], onnx.TensorProto.FLOAT, None)],
        [
            *(tensor for tensor in model.graph.initializer if tensor.name in kept),
            *(onnx.numpy_helper.from_array(array, name) for name, array in tensors.items()),
        ],
    )
    whole = make_model(graph, ir_version=model.ir_version, opset_imports=model.opset_import)
    return bytes(whole.SerializeToString())
