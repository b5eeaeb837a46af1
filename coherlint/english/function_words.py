"""Small words, by what they do in a sentence."""

SMALL = frozenset(
    "a an the this that these those it its is are be been being was were will would can could may "
    "also then so just simply now please note of to in on at for with by as and or which you your "
    "we our us there here do does has have".split()
)
FUNCTION_WORDS = frozenset(
    "a about above across after against along also although among an and any are around as at be "
    "because been before behind below between but by can could did do does during each either "
    "else every for from had has have here if in instead into is it its itself may might must nor "
    "not of on once onto or our over should since so than that the their then there these they "
    "this those through to too twice under unless until upon was we were when where whether which "
    "while who will with within without would you your".split()
)
"""No article stands before one of these, unless it is named as a word."""
WITHOUT_TOPIC = SMALL | frozenset(
    "not but from when what how all any some more most other such only into than they them their "
    "one two each like about out use used using should must need want make get way very well even "
    "still where while because however example same new first see let".split()
)
ARTICLES = ("a", "an", "the")
PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do", "doesn't": "don't"}
COLLECTIVE_NOUNS = frozenset(
    "audience band board class committee community company council crew criteria data family "
    "government group jury majority management media metadata minority none organisation "
    "organization panel police public staff team".split()
)
"""Nouns that take a singular verb in one kind of English, and a plural verb in another."""
