from coherlint.rules.registry import RULES
from pages import LONG

COPY = f"{LONG} It then moves the job to a list that you can inspect."


def test_a_near_copy_in_another_file_points_at_the_first(project):
    project.write("a.md", f"# A\n\n{COPY}\n")
    project.write("b.md", f"# B\n\nOther text.\n\n{COPY.replace('three', 'four')}\n")
    project.write(
        "c.md", f"# C\n\n{LONG} Nothing else about this paragraph is like the other two at all.\n"
    )
    assert project.places("--ignore", "off-topic,contradiction") == []
    for _ in ("fresh", "cached"):
        files = project.run("--format", "json", "--select", "duplicate").files
        assert [len(file["findings"]) for file in files.values()] == [0, 1, 0]
    (finding,) = files["b.md"]["findings"]
    assert (finding["related_path"], finding["related"]["start"]["line"]) == ("a.md", 3)


def test_with_diff_the_new_copy_is_reported_wherever_the_old_one_stands(project):
    project.git("init")
    project.write("z.md", COPY)
    project.commit()
    project.write("a.md", COPY)
    assert project.places("--diff", "HEAD", "--extend-select", "duplicate") == ["a.md:1"]


def test_a_copy_in_the_same_section_is_left_to_repeated(linter):
    assert linter.with_rules(select=["duplicate"]).check(f"{COPY}\n\n{COPY}").findings == []


def test_snapshot(rule_snapshot):
    rule_snapshot("duplicate", RULES["duplicate"].example)
