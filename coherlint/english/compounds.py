"""Words that decide whether two neighbouring words are one compound."""

NOT_IN_COMPOUNDS = frozenset(
    "all almost already always am away down even ever few he her him his how just less like many "
    "me more most much my never no now off often one only other out own same she some still such "
    "them up us very what why yet".split()
)
"""Besides the function words. After a verb, a particle such as "up" is a word of its own."""
PARTICLES = frozenset("ahead around away back by down in off on out over through to up".split())
"""A compound that ends in one is a noun or a modifier, and the same words apart are a verb."""
