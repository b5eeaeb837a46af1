"""Frequent words, by which English is told from other languages."""

ENGLISH = frozenset(
    "the of and to is that it for you with are be this or not can by from have if when which "
    "your we they has at its each use on as an in".split()
)
FOREIGN = frozenset(
    "der die das und ist nicht ein eine einen mit für auf sich sie den dem zu von wird werden um "
    "über bei auch oder wenn nach le la les des une est et pour dans que qui sur pas vous avec du "
    "au ce sont par ne il elle de el los las una es por para con del se su como más en un al lo "
    "está puede di che è per della sono gli não uma um em da na são você com het een van niet "
    "zijn voor wordt op je och att är för på som av til og er ikke det jest się nie z że oraz "
    "jsou pro bir ve bu için ile yang dan untuk dengan ini và của là các ja ei".split()
)
"""Frequent words of languages in Latin script that are rare in English docs."""
ALSO_ENGLISH = frozenset(
    "die den mit la les est et par el las con del se su un al lo di per em van op pro "
    "dan ini com du da na um".split()
)
"""As words, names, units or commands."""
GERMAN_ARTICLES = frozenset("der dem den die das".split())
