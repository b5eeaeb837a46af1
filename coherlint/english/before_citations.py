"""Words after which a citation stands for the cited work, as in "unlike [3]"."""

BEFORE_A_CITED_WORK = frozenset(
    "a an the and or but nor also as than that if when where whereas while although though because "
    "since both either is are was were be "
    "about after against among at before between by for from in into like of on per through to "
    "unlike upon via with within without "
    "see cf. e.g. i.e. eg. eg example instance ref. refs. reference references paper papers "
    "compare consult read follow follows followed following use uses using extend extends "
    "extending cite cites citing include includes including namely notably especially".split()
)
