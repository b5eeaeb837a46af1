"""Parts of `repeated`, and what it shares with `contradiction`."""
