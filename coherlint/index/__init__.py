"""What checks can know of the rest of a project. It is read when they ask, and nothing is run."""
