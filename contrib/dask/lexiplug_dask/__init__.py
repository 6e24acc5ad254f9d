"""An index in shards on the workers of a Dask cluster, which ranks exactly as one index does."""

from lexiplug_dask.cluster import ClusterError
from lexiplug_dask.engine import ShardedEngine
from lexiplug_dask.index import ShardedIndex

__all__ = ["ClusterError", "ShardedEngine", "ShardedIndex"]
