from hypothesis import given, settings
from hypothesis import strategies as st

from coherlint.document import Edit, Source

LINES = st.lists(
    st.tuples(st.text("ab é🚀", min_size=1), st.sampled_from(["\n", "\r\n", "\r"])), min_size=1
)


@settings(derandomize=True, database=None)
@given(st.sampled_from(["", "\ufeff"]), LINES, st.data())
def test_an_edit_changes_nothing_else_of_what_was_saved(mark, lines, data):
    def saved(rows):
        return mark + "".join(text + end for text, end in rows)

    source, at = Source(saved(lines), "utf-16-le"), data.draw(st.integers(0, len(lines) - 1))
    start = sum(len(text) + 1 for text, _ in lines[:at])
    edited = source.edited([Edit(start, start + len(lines[at][0]), "x\ny")])
    expected = [*lines[:at], (f"x{lines[0][1]}y", lines[at][1]), *lines[at + 1 :]]
    assert edited.to_bytes() == saved(expected).encode("utf-16-le")
