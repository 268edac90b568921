"""Where work runs and results are kept: the cache, shipped scores, batches and the queue."""
