"""What a run keeps on disk, so that the next pays only for what changed."""
