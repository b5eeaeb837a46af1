"""Parts of `terminology`."""
