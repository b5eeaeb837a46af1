"""Every list of English words that the readers and the rules use."""
