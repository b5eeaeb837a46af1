"""Words that stand near a figure, by what they say of it."""

EMPTY_WORDS = frozenset(
    "a about above after all also an and any are as at be been before below between but by can "
    "default defaults do does each every example following for from has have here if in into is it "
    "its just like may more most must new no not now of on only or other our set sets should so "
    "some than that the their then there these they this those to up use used uses using value "
    "values was we were when where which while will with within would you your".split()
)
"""They do not tell what a figure measures."""
AUXILIARIES = frozenset("is are be will can must may".split())
DEFINITE = frozenset("the this that these those".split())
"""The figure after one of these has been given before."""
NUMBERED_PARTS = frozenset(
    "step section chapter part figure listing table example exercise line item issue rfc".split()
)
"""The figure after one of these names a part, and measures nothing."""
MONTHS = frozenset(
    "January February March April May June July August September October November December "
    "Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec".split()
)
