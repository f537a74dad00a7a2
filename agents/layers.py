"""The layers that the route and tour policies share."""

from torch import Tensor, nn
from torch_geometric.nn import GATv2Conv

from ..problems.errors import WaygymError


def require_shared(width: int, heads: int) -> None:
    if width % heads:
        raise WaygymError(f"the policy's width must be a multiple of its {heads} heads, not {width}")


def attention_layers(count: int, width: int) -> nn.ModuleList:
    """For a graph with two features on each link."""
    require_shared(width, 2)
    return nn.ModuleList(
        GATv2Conv(width, width // 2, 2, edge_dim=2, add_self_loops=False) for _ in range(count)
    )


def attend(layers: nn.ModuleList, nodes: Tensor, links: Tensor, link_features: Tensor) -> Tensor:
    links = links.long()
    for layer in layers:
        nodes = nodes + layer(nodes, links, link_features).relu()
    return nodes


def correcting_head(hidden: int) -> nn.Sequential:
    """At first it gives every choice the same logit, and so leaves a policy's linear part in charge."""
    head = nn.Sequential(nn.ReLU(), nn.Linear(hidden, hidden), nn.ReLU(), out := nn.Linear(hidden, 1))
    nn.init.zeros_(out.weight)
    return head
