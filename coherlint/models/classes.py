"""What a passage model can say of a sentence, in the order of its outputs."""

CLASSES = ("sound", "off-topic", "out-of-order", "garbled", "truncated")
SOUND, OFF_TOPIC, OUT_OF_ORDER, GARBLED, TRUNCATED = range(len(CLASSES))
