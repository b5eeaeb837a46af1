"""Text that several test files share."""

CLEAN = """\
# Caching

The server keeps each response in memory for an hour. During that hour, requests for the same page
are answered from this cache. After that, the next request fetches a fresh copy from the database.

You can change how long responses are kept with the `max_age` setting. A value of zero turns the
cache off.
"""
INTRUDER = "Knead the dough until it is smooth and leave it to rise overnight."
PASTED = CLEAN.replace("cache. After", f"cache. {INTRUDER} After")
TWICE = "Tokens expire after thirty days."
REPEAT = f"# Tokens\n\n{TWICE} {TWICE} You can renew a token from the account page.\n"
MENDED = REPEAT.replace(f"{TWICE} ", "", 1)
SECOND_REPEAT = "\n# Keys\n\nKeys are stored in the vault. Keys are stored in the vault.\n"
CUT_OFF = "# Backups\n\nBackups run every night. To restore one, stop the service and copy the\n"
LONG = "The scheduler retries each failed job three times before it gives up."
