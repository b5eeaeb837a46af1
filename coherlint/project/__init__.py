"""What surrounds the text: files, settings, the baseline and git."""
