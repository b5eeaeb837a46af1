from coherlint.readers import read

PAGE = """\
# Top

Read **the [guide](a.md#b)** or run `x y`, then wait.

## Empty
## Steps {#go}

3. One:
   - Inner.
4. Two.

```
code
```
"""


def shown(parts):
    return [PAGE[part.start : part.end].strip() for part in parts]


def test_headings_and_tabs_part_sections_and_code_is_noted():
    text = '# A\nOne.\n\nTwo:\n```\nx\n```\n## B\nThree:\n- Four.\n\n=== "T"\n    Five.\n\nSix.'
    assert [
        ([h.text for h in s.headings], [b.followed_by for b in s.blocks])
        for s in read(text).sections
    ] == [
        ([], []),
        (["A"], ["", "code"]),
        (["A", "B"], ["list", "code"]),
        (["A", "B"], ["code"]),
        (["A", "B"], [""]),
    ]


def test_each_part_has_its_range():
    page = read(PAGE)
    assert [(h.level, h.anchor) for h in page.headings] == [(1, None), (2, None), (2, "go")]
    assert shown(page.sections)[2] == shown(page.headings)[1] == "## Empty"
    assert [(x.first_number, shown(x.items)) for x in page.lists] == [
        (3, ["3. One:\n   - Inner.", "4. Two."]),
        (None, ["- Inner."]),
    ]
    assert (shown(page.links), page.links[0].target) == (["[guide](a.md#b)"], "a.md#b")
    assert shown(page.code) == ["`x y`", "```\ncode\n```"]


def test_words_have_their_ranges_kinds_and_styles():
    words = read(PAGE).sentences[0].words
    assert "|".join(shown(words)) == "Read|the|guide|or|run|`x y`|,|then|wait|."
    assert shown(word.outer for word in words[1:3]) == ["**the", "[guide](a.md#b)**"]
    assert [word.style for word in words[:3]] == ["", "emphasis", "link"]
    assert [word.kind for word in words[4:7]] == ["word", "code", "punctuation"]
