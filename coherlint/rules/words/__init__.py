"""Parts of `garbled` and `grammar`."""
