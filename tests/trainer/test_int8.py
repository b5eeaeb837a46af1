import torch

from coherlint_trainer.training.int8 import Int8Linear, use_int8


def test_int8_layers_give_nearly_the_outputs_and_gradients_of_plain_ones():
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(256, 512), torch.nn.Linear(512, 256))
    with torch.no_grad():  # one wild channel, as ALBERT has
        network[0].weight[7] *= 300
        network[1].weight[:, 7] /= 300
    inputs, target = torch.randn(4, 100, 256), torch.randn(4, 100, 256)
    importance = torch.where(torch.arange(100) % 10 == 0, 1, 0.02)[:, None]

    def results():
        outputs = network(inputs)
        loss = ((outputs - target).square() * importance).sum()
        return outputs, *torch.autograd.grad(loss, [*network.parameters()])

    exact = results()
    layers = use_int8(network, lambda: network(inputs))
    assert [type(layer) for layer in network] == [Int8Linear] * 2
    for plain, rounded in zip(exact, results(), strict=True):
        assert (plain - rounded).norm() < 0.35 * plain.norm()  # tokens are sampled
    assert (exact[0] - network(inputs)).norm() < 0.03 * exact[0].norm()

    with torch.no_grad():
        network[1].weight.zero_()
    layers[1].refresh()
    assert torch.allclose(network(inputs), network[1].bias.expand(4, 100, -1))
