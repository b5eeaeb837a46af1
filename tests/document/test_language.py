import pytest

from coherlint.readers import read


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Die Tür wird um acht Uhr geöffnet.", False),
        ("Le serveur garde les pages dans un cache.", False),
        ("El servidor guarda las páginas en la memoria.", False),
        ("Сервер хранит страницы.", False),
        ("サーバーはページを保存します。", False),
        ("A café in 東京 serves the team.", True),
        ("Install via pip install -e com.foo.la", True),
        ("Levenshtein Transformer (Gu et al., 2019)", True),
        ("Use `de` or example.com/de, en-US", True),
        ("São Paulo, El Paso, Los Angeles", True),
        ("Requires no extra syntax.", True),
    ],
)
def test_other_languages_are_told_from_english(text, english):
    assert read(text).blocks[0].english is english
