"""Design the buses of a city of your own, from a networkx graph, and save them for a GIS."""

import itertools

import gymnasium as gym
import networkx as nx

from waygym.problems.solving import Budget
from waygym.problems.transit import from_networkx, load_problem
from waygym.problems.transit.exports import save_network
from waygym.suite.comparing import compare
from waygym.suite.methods import solver

STOPS = {  # Longitude, latitude and residents.
    "Station": (10.200, 56.150, 900),
    "Market": (10.210, 56.157, 700),
    "Harbour": (10.225, 56.153, 300),
    "Campus": (10.203, 56.168, 800),
    "Hospital": (10.180, 56.175, 500),
    "Westend": (10.170, 56.155, 600),
    "Stadium": (10.195, 56.135, 200),
}
STREETS = [  # In seconds.
    ("Station", "Market", 180),
    ("Market", "Harbour", 240),
    ("Market", "Campus", 300),
    ("Campus", "Hospital", 330),
    ("Hospital", "Westend", 420),
    ("Westend", "Station", 360),
    ("Station", "Stadium", 300),
    ("Stadium", "Harbour", 540),
]

graph = nx.Graph(name="my town")
graph.add_nodes_from((stop, {"lon": lon, "lat": lat}) for stop, (lon, lat, _) in STOPS.items())
graph.add_weighted_edges_from(STREETS, weight="travel_time")
demand = {(a, b): STOPS[a][2] * STOPS[b][2] / 1000 for a, b in itertools.permutations(STOPS, 2)}
city = from_networkx(graph, demand, time_unit="seconds")

problem = load_problem(city, routes=2, max_stops=5)
network = solver("transit", "anneal")(problem, budget=Budget(iterations=20_000)).solution
save_network(problem, network, "my-town")  # JSON, CSV, GeoJSON, text and a map.
print(*map(" > ".join, network), sep="\n")

print(compare("transit", ["lp", "random"], city, objective="passenger", routes=2, max_stops=5))
env = gym.make("waygym:TransitDesign-v0", data=problem)  # Or let an agent of yours design it.
