import pytest

from coherlint.document.decoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["“Café” – it’s 5 €.\r\nNext line.", "Naïve.", "Plain.", "é", ""])
def test_saved_text_decodes_to_itself(text, encoding):
    assert decode(text.encode(encoding)).removeprefix("\ufeff") == text


@pytest.mark.parametrize(
    "text", ["┌─┬─┐ ░▒▓ ⠿⠿ ©®™ ±≠", "🎉🎉🎉", "a→b", "x\x07é", "日本語。Ωμέγα. שלום.", "\x1b[31mé"]
)
def test_unusual_utf8_is_not_taken_for_another_encoding(text):
    assert decode(text.encode()) == text
