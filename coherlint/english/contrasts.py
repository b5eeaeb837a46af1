"""Words by which two sentences with the same terms differ in meaning."""

CONTRAST = frozenset(
    "not no never cannot without only except unless if when otherwise similarly likewise "
    "conversely before after non neither nor but example instance words".split()
)
WEAK_CONTRAST = frozenset(["if", "when", "but"])
DISTINGUISHING = frozenset(
    "first second third last next previous former latter one two three four both more less fewer "
    "most least other another alternatively all some same different new old true false left right "
    "top bottom up down above below inside outside off over under must".split()
)
"""Words that say little about a topic, and yet set one statement apart from its twin."""
NEGATIONS = frozenset("none nothing nobody nowhere hardly rarely seldom".split())
