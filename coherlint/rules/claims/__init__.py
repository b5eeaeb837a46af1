"""The exact checks of `contradiction`."""
