"""What a passage model can say of a sentence, in the order of its outputs."""

from enum import StrEnum

CLASSES = ("sound", "off-topic", "out-of-order", "garbled", "truncated")
SOUND, OFF_TOPIC, OUT_OF_ORDER, GARBLED, TRUNCATED = range(len(CLASSES))
JOINS = ("follows", "skips", "goes-back")
"""How the sentence is joined to the one before it. One from another text counts as a skip."""
FOLLOWS, SKIPS, GOES_BACK = range(len(JOINS))
OUTPUTS = (*CLASSES, *JOINS)
ENCODER_CLASSES = (*CLASSES, "connective", "repeated", "contradiction", "unsupported")
"""The encoder knows more faults. A heading that does not fit its section is off topic."""
CONNECTIVE, REPEATED, CONTRADICTION, UNSUPPORTED = range(len(CLASSES), len(ENCODER_CLASSES))
SENTENCE_OUTPUTS = (*ENCODER_CLASSES, *JOINS, "incoherent")
"""The last is the log odds of any fault or broken join, from which a page's score is made."""
RELATIONS = ("entails", "contradicts", "neither")
"""What one sentence can mean for another, in the order of the encoder's outputs for a pair."""
ENTAILS, CONTRADICTS, NEITHER = range(len(RELATIONS))


class RunFault(StrEnum):
    """A fault of a run of sentences, for which a model may have regressions."""

    STRAY_SENTENCE = "stray sentence"
    FOREIGN_PARAGRAPH = "foreign paragraph"
    SHUFFLED_PARAGRAPH = "shuffled paragraph"
