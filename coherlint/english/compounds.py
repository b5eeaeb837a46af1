"""Words that decide whether two spellings are of one term."""

NOT_IN_COMPOUNDS = frozenset(
    "all almost already always am away down even ever few he her him his how just less like many "
    "me more most much my never no now off often one only other out own same she some still such "
    "them up us very what why yet".split()
)
"""Besides the function words. After a verb, a particle such as "up" is a word of its own."""
PARTICLES = frozenset("ahead around away back down in off on out over through to up".split())
"""A compound that ends in one is a noun or a modifier, and the same words apart are a verb."""
NAMED_IN_LOWER_CASE = frozenset(
    "account argument attribute binary branch builder command crate directory executable field "
    "flag folder gem group key label module option package parameter property repo repository "
    "role subdirectory tag user variable".split()
)
"""Before one of these, a word in lower case may be a literal name, as in "the docker group"."""
BEFORE_A_COMMAND = frozenset("can cannot can't launch must should start then type will".split())
"""After one of these, it may be a verb or a command, as in "you can ssh into it"."""
