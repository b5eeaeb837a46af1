"""Turn a passage's lines into token ids, the same way in training and in use."""

from collections.abc import Sequence
from typing import NamedTuple

from tokenizers import Tokenizer

MAX_TOKENS = 512
MAX_WINDOW_TOKENS = 192


class Encoded(NamedTuple):
    ids: list[int]
    types: list[int]
    spans: list[tuple[int, int]]
    """Each sentence's tokens, with its separator. The heading has no span."""


class Encoder:
    def __init__(self, tokenizer_json: str) -> None:
        self.tokenizer = Tokenizer.from_str(tokenizer_json)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a page is text
        self.opener, self.separator = self.tokenizer.encode("").ids
        # SentencePiece spends a token on the space before each mark, which tells the model nothing.
        self._space = self.tokenizer.token_to_id("▁")

    def tokens(self, text: str) -> list[int]:
        ids = self.tokenizer.encode(text, add_special_tokens=False).ids
        return [token for token in ids if token != self._space]

    def whole(self, text: str) -> list[int]:
        """One text, as a sequence classifier's own tokenizer gives it, cut to fit."""
        ids: list[int] = self.tokenizer.encode(text).ids
        return ids if len(ids) <= MAX_WINDOW_TOKENS else ids[: MAX_WINDOW_TOKENS - 2] + ids[-2:]

    def passage(self, lines: Sequence[str]) -> Encoded:
        """End each line with a separator, and alternate the token type from line to line."""
        rows = [self.tokens(line) for line in lines]
        longest = max(map(len, rows))
        while 1 + sum(min(len(row), longest) + 1 for row in rows) > MAX_TOKENS and longest > 1:
            longest = longest * 3 // 4
        ids, types, spans = [self.opener], [0], []
        for index, row in enumerate(rows):
            if len(row) > longest:
                row = row[: longest // 2] + row[longest // 2 - longest :]
            spans.append((len(ids), len(ids) + len(row) + 1))
            ids += [*row, self.separator]
            types += [index % 2] * (len(row) + 1)
        return Encoded(ids, types, spans[1:])
