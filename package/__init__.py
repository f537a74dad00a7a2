"""Urban routing problems as Gymnasium environments. Importing this package registers them."""

from gymnasium import register

__version__ = "0.1.0"

register(
    "TransitDesign-v0",
    entry_point="waygym.envs.transit:TransitDesignEnv",
    vector_entry_point="waygym.envs.transit:TransitDesignVectorEnv",
)
register(
    "FastestRoute-v0",
    entry_point="waygym.envs.route:FastestRouteEnv",
    vector_entry_point="waygym.envs.route:FastestRouteVectorEnv",
)
register(
    "TourBuild-v0",
    entry_point="waygym.envs.tour:TourBuildEnv",
    vector_entry_point="waygym.envs.tour:TourBuildVectorEnv",
)
