"""One file for each rule, and what the rules share."""
