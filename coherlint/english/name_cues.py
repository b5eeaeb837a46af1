"""Words that say how a sentence uses a name from code."""

CONTRASTS = frozenset(
    "not no never instead rather unlike whereas but than without versus vs neither nor".split()
)
CHANGES = frozenset(
    "rename renamed renames renaming deprecated formerly previously old older legacy removed "
    "replace replaced replaces replacing was were became become becomes changed alias aliases "
    "shorthand short equivalent same synonym abbreviated converted converts translated".split()
)
MISTAKES = frozenset(
    "typo typos misspelled misspelt misspelling mistyped mistake mistakenly accidentally wrong "
    "incorrect invalid spelled spelt spelling".split()
)
ALTERNATIVES = frozenset(
    "or also other another either alternatively similarly similar likewise corresponding "
    "counterpart version variant both respectively etc".split()
)
SUPPOSITIONS = frozenset("would could might if say suppose imagine like such e".split())
"""The "e" is that of "e.g."."""
POINTERS = frozenset("following below above here example this shown our we".split())
KINDS = frozenset(
    "method function class option property attribute field variable parameter argument key flag "
    "type trait module component command helper directive setting hook struct interface constant "
    "event package prop macro object".split()
)
"""Nouns that follow a name, as in "the `retry` option"."""
ACCESSORS = frozenset("get set is has on with to as un no non try use".split())
"""First parts that derive one name from another."""
ENDINGS = frozenset("d ed ing er r or able".split())
OPPOSITES = frozenset(
    frozenset(pair.split("/"))
    for pair in (
        "min/max minimum/maximum before/after start/end get/set read/write encode/decode "
        "encoder/decoder request/response input/output enable/disable add/remove open/close "
        "left/right first/last top/bottom login/logout in/out"
    ).split()
)
"""Docs often show one of two such names and speak of the other."""
