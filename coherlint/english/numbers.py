"""Numbers as words."""

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()

CARDINALS = {word: value for value, word in enumerate(_SMALL)} | {
    word: 20 + 10 * at for at, word in enumerate(_TENS)
}
NUMBER_WORDS = {value: word for word, value in CARDINALS.items()}
MULTIPLIERS = {"hundred": 100, "thousand": 1000, "million": 1_000_000}
FREQUENCIES = {"once": 1, "twice": 2}
ORDINALS = {
    word: value
    for value, word in enumerate(
        "first second third fourth fifth sixth seventh eighth ninth tenth".split(), 1
    )
}
