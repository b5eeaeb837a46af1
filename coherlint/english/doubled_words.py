"""Words by whether they can stand twice in a row."""

SELDOM_TWICE = frozenset(
    "a an the this these those of to for with from by and or but be are was were been will would "
    "can could should must may has have not your our their its we they if when than then also "
    "which into".split()
)
MAY_BE_TWICE = frozenset(
    "that had do does did very really many much more long far so too no yes now well quite way "
    "bye ha blah bla foo bar ever never surprise "
    "etc yada knock night hush over again off out up down her there s x y z n i b c".split()
)
STRANDED_PREPOSITIONS = frozenset("about at by for from in into of on through to with".split())
CLAUSE_ENDING_VERBS = frozenset("is are was were has have can will would".split())
CHAIN_LINKS = frozenset("of to by on upon after and or".split())
CAN_FOLLOW_THEMSELVES = frozenset("do for had in is on that to will".split())
