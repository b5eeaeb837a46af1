"""The checks of `stale-name` that compare a page with its text before an edit."""
