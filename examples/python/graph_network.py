"""Trains a small graph network whose messages are aggregated by tfold.

The nodes fall into communities that link mostly within themselves. A node's own features say
little about its community, so the network has to learn from its neighbours'.
"""

import argparse

import torch
from tfold.torch import scatter
from torch import Tensor, nn

NODES, EDGES, COMMUNITIES, FEATURES, HIDDEN = 2000, 40_000, 4, 16, 32
LABELLED = NODES // 4


def make_graph() -> tuple[Tensor, Tensor, Tensor]:
    """Each node's features, the edges as rows of sources and targets, and each node's community."""
    labels = torch.arange(NODES) % COMMUNITIES
    sources, targets = torch.randint(NODES, (2, EDGES))
    within = targets - labels[targets] + labels[sources]
    targets = torch.where(torch.rand(EDGES) < 0.7, within, targets)
    features = torch.randn(NODES, FEATURES) + nn.functional.one_hot(labels, FEATURES)
    return features, torch.stack([sources, targets]), labels


class Layer(nn.Module):
    """Mixes each node with the mean and the maximum of its neighbours."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.mix = nn.Linear(3 * inputs, outputs)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        messages = nodes.index_select(0, edges[0])
        mean = scatter(messages, edges[1], dim=0, dim_size=len(nodes), reduce="mean")
        peak = scatter(messages, edges[1], dim=0, dim_size=len(nodes), reduce="max")
        mixed: Tensor = self.mix(torch.cat([nodes, mean, peak], dim=1))
        return mixed


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = Layer(FEATURES, HIDDEN), Layer(HIDDEN, COMMUNITIES)

    def forward(self, features: Tensor, edges: Tensor) -> Tensor:
        scores: Tensor = self.second(self.first(features, edges).relu(), edges)
        return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compile", action="store_true", help="train under torch.compile")
    compiles = parser.parse_args().compile
    torch.manual_seed(0)
    features, edges, labels = make_graph()
    network = Network()
    forward = torch.compile(network, fullgraph=True, disable=not compiles)
    optimizer = torch.optim.Adam(network.parameters(), lr=0.01)
    for epoch in range(1, 61):
        optimizer.zero_grad()
        scores = forward(features, edges)
        loss = nn.functional.cross_entropy(scores[:LABELLED], labels[:LABELLED])
        torch.autograd.backward(loss)
        optimizer.step()
        if epoch % 20 == 0:
            accuracy = (scores.argmax(1) == labels)[LABELLED:].float().mean()
            print(f"epoch {epoch}: loss {loss:.3f}, accuracy on unlabelled nodes {accuracy:.0%}")


if __name__ == "__main__":
    main()
