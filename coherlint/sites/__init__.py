"""Where a link leads in the site that a page is built into. A site's files are read, never run."""
