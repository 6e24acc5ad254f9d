"""From a scorer and a query to the top k, exactly."""
