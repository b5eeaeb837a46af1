"""Train the trees with which `stale-name` ranks names."""
