"""Words around a full stop that tell whether it ends a sentence."""

NEVER_FINAL = frozenset(
    "e.g i.e eg ie e.x a.k.a aka w.r.t wrt vs v.s cf viz approx incl excl esp resp "
    "mr mrs ms dr prof st mt jr sr lt col capt sgt z.b bzw ca".split()
)
BEFORE_A_NUMBER = frozenset(
    "no nos fig figs eq eqn sec sect ch chap vol p pp ver rev ref art ex min max tab c v "
    "jan feb mar apr jun jul aug sep sept oct nov dec".split()
)
SOMETIMES_FINAL = frozenset("etc al inc ltd co corp dept misc avg est ver".split())
SENTENCE_OPENERS = frozenset(
    "a after also an and as at be but by do each for he here however i if in it its note now "
    "on once one see she since so some that the their then there these they this those to use "
    "we when while with you your".split()
)
NEVER_OPENING = frozenset(
    "a an the and or but nor of to in on at by for from with as than "
    "is are was were has have per".split()
)
"""In lower case, none of these opens a sentence, so a stop before one ends an abbreviation."""
