"""The checks of `dead-reference`."""
