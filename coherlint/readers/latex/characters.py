"""The characters that TeX writes with macros and ligatures."""

import unicodedata

from coherlint.regex import regex

LIGATURES = {"``": "“", "''": "”", "`": "‘", "--": "–", "---": "—"}
SPACES = frozenset([*" \n\t,;:>", "quad", "qquad", "space", "enspace", "thinspace", "nobreakspace"])
_LETTERS = dict(zip("ss ae AE oe OE aa AA o O l L i j".split(), "ßæÆœŒåÅøØłŁıȷ", strict=True))
_SYMBOLS = {
    **{mark: mark for mark in "%&$#_{}"},
    **dict.fromkeys("-/@!", ""),
    "ldots": "…", "dots": "…", "textellipsis": "…", "textendash": "–", "textemdash": "—",
    "textquotedblleft": "“", "textquotedblright": "”", "textquoteleft": "‘", "textquoteright": "’",
    "lq": "‘", "rq": "’", "guillemotleft": "«", "guillemotright": "»", "slash": "/",
    "textbackslash": "\\", "textunderscore": "_", "textasciitilde": "~", "textless": "<",
    "textgreater": ">", "textbar": "|", "S": "§", "P": "¶", "copyright": "©", "textcopyright": "©",
    "textregistered": "®", "texttrademark": "™", "textdegree": "°", "pounds": "£", "euro": "€",
    "eg": "e.g.", "ie": "i.e.", "Eg": "E.g.", "Ie": "I.e.", "cf": "cf.", "etal": "et al.",
    "etc": "etc.", "vs": "vs.", "wrt": "w.r.t.",
}  # fmt: skip
_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
_ACCENTED = regex(r" ?(\{)?(?:([a-zA-Z])|\\([ij])(?![a-zA-Z]) ?)(?(1)\})")
_AFTER_LETTER = regex(r"\{\}| ?")
_ESCAPE = regex(r"\\([^a-zA-Z])|\\(?:tt|ttfamily)\b|(?<!\\)[{}\0]")


def character(name: str, text: str, at: int) -> tuple[str, int] | None:
    """What a macro whose name ends at `at` shows, and where it ends, if it is a character."""
    if name in _ACCENTS and (found := _ACCENTED.match(text, at)):
        return unicodedata.normalize("NFC", (found[2] or found[3]) + _ACCENTS[name]), found.end()
    if name in _LETTERS and (found := _AFTER_LETTER.match(text, at)):
        return _LETTERS[name], found.end()
    if name in _SYMBOLS:
        shown = _SYMBOLS[name]
        has_own_stop = shown.endswith(".") and text.startswith(".", at)
        return shown, at + has_own_stop
    return None


def unescaped(code: str) -> str:
    """Text in typewriter type, as it shows."""
    return _ESCAPE.sub(lambda found: found[1] or "", code)
