"""Wording that tells whether a name or figure that an edit left behind is kept on purpose."""

from coherlint.regex import regex

TELLS_OF_THE_PAST = regex(
    r"(?i)\b(?:former(?:ly)?|previously|originally|historically|used to be"
    r"|(?:it|this|that|which|they|we|you) used to|renamed|deprecated|obsolete|no longer|legacy"
    r"|superseded|supersedes|in favou?r of|(?:been|was|were) (?:removed|dropped"
    r"|replaced|changed|called|named|raised|lowered|increased|reduced)|(?:up|down|changed) from"
    r"|(?:old|older|earlier|previous|prior) (?:name|version|release|default|value|option|syntax"
    r"|spelling|API|behaviou?r)s?|backwards?[ -]compatib\w+|(?:upgrad|migrat)\w+ from"
    r"|(?:before|until|prior to|since|as of) (?:version |release |v|\w+ )?\d+\.\d"
    r"|(?:before|until|prior to|since|as of) (?:version |release |v)\d"
    r"|(?:or|and) (?:older|earlier)|default was|still (?:works?|accepted|supported))"
)
CONTRASTS = regex(
    r"(?i)\b(?:instead of|rather than|unlike|in place of|alias (?:for|of)|not|never|avoid|don['’]t"
    r"|similar to|just like|same as|equivalent to|alternatively,?|replaces?|was|were|old)"
    r"(?: (?:use|using|call|calling|the|a|an))*+\W*+\Z"
)
"""The words before a name that the sentence sets against the one in use."""
SAYS_TO_SET = regex(r"(?i)\b(?:set|setting|define|defined|export|add|provide|specify)\b")
GIVES_EXAMPLES = regex(r"(?i)\b(?:for example|for instance|such as|e\.g\.|like)")
POINTS_BACK = regex(
    r"(?i)\b(?:above|earlier|(?:previous|last|first) step|(?:in|from) step \d"
    r"|(?:you|we)(?: just| have|['’]ve)? (?:created|defined|exported|saved|stored)"
    r"|(?:that|which) (?:you|we) set)\b"
)
TITLE_OF_CHANGES = regex(
    r"(?i)(?<![a-z])(?:change[ _-]?log|changes|release[ _-]?notes|releases|what['’]?s[ _-]?new|news"
    r"|history|upgrad(?:e|ing)|migrating|migration[ _-](?:guide|notes?|from|to)|^migration$"
    r"|deprecat\w+|legacy|before (?:and|&) after)(?![a-z])"
)
LABEL_OF_OLD_CODE = regex(
    r"(?im)^[\W_]{0,12}+(?:before|old|previously|bad|wrong|incorrect|deprecated|instead of|was)"
    r"(?: [\w.]{1,12}+){0,2}[^\w\n]{0,6}$"
)
