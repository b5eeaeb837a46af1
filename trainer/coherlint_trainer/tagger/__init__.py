"""The word-level tagger, which finds a lost, extra or wrong word and names the repair."""
