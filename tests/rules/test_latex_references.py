import pytest

RULE = "--select", "dead-reference"


def main(body, preamble=""):
    return f"\\documentclass{{book}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def places(project, files, *options):
    for name, text in files.items():
        project.write(name, text)
    return project.places(*RULE, *options)


@pytest.mark.parametrize(
    "reference",
    [
        r"\ref{b}", r"\eqref{b}", r"\cref{a, b}", r"\autoref*{b}", r"\pageref{b}",
        r"\crefrange{a}{b}", r"\hyperref[b]{this}", r"$x \text{ by \ref{b}}$",
    ],
)  # fmt: skip
def test_a_reference_with_no_label(project, reference):
    project.write("a.tex", main(f"\\section{{A}}\\label{{a}} % \\label{{b}}\nSee {reference}."))
    (finding,) = project.run(*RULE, "--format", "json").files["a.tex"]["findings"]
    assert finding["message"] == 'This refers to "b", but the document has no such label.'
    assert project.places(*RULE) == ["a.tex:4"]


@pytest.mark.parametrize(
    "include", [r"\input{ch/one}", r"\include{ch/one}", r"\input ch/one.tex", r"\import{ch/}{one}"]
)
def test_labels_are_found_in_all_files_of_a_document(project, include):
    files = {
        "book/main.tex": main(f"\\label{{top}}{include}\n\\subfile{{ch/two}} See \\ref{{deep}}."),
        "book/ch/one.tex": "It is all in \\ref{top} and \\ref{two}.\n\nNot in \\ref{other}.",
        "book/ch/two.tex": main("\\label{two}\\input{ch/a.tikz} See \\ref{top}.").replace(
            "{book}", "[../main]{subfiles}"
        ),
        "book/ch/a.tikz": "\\label{deep}\\input{ch/two}",
        "paper.tex": main("\\label{other}"),
    }
    assert places(project, files) == ["book/ch/one.tex:3"]


SILENT = {
    "an unseen file": {"a.tex": main(r"\input{made} See \ref{fig:b}.")},
    "a computed name": {"a.tex": main(r"\input{\dir/b} See \ref{fig:b}.")},
    "a file outside": {"a.tex": main(r"\input{../b} See \ref{fig:b}."), "../b.tex": "Yes."},
    "no main file": {"a.tex": r"It is all in \ref{fig:b}."},
    "an unknown macro": {"a.tex": main(r"\plot{b}{A plot} See \ref{fig:b}.")},
    "an unknown environment": {"a.tex": main(r"\begin{thm}{A}{b}$x$\end{thm} See \ref{th:b}.")},
    "an option": {"a.tex": main("\\begin{lstlisting}[label=b]\n\\end{lstlisting} See \\ref{b}.")},
    "a counter": {"a.tex": main(r"See \ref{ex:1}.", r"\def\ex{\label{ex:\thex}}")},
    "a package": {"a.tex": main(r"See \pageref{LastPage}.")},
    "an own package": {"a.tex": main(r"See \ref{b}.", r"\usepackage{x,y}"), "y.sty": r"\label{b}"},
    "xr": {"a.tex": main(r"See \ref{b}.", r"\externaldocument{other}")},
    "another meaning": {"a.tex": main(r"See \cref{b}.", r"\newcommand{\cref}[1]{\ref{ch:#1}}")},
    "a definition": {"a.tex": main(r"\newcommand{\see}{\ref{b}} Type \verb|\ref{b}|.")},
    "a second document": {
        "a.tex": main(r"\input{c}"),
        "b.tex": main(r"\input{c}\label{b}"),
        "c.tex": r"It is all in \ref{b}.",
    },
}


@pytest.mark.parametrize("files", SILENT.values(), ids=SILENT)
def test_silent_where_a_label_may_be_made_out_of_sight(project, files):
    assert places(project, files) == []


def test_a_prefix_or_a_macro_excuses_only_its_own_labels(project):
    preamble = r"\externaldocument[x-]{other}\newcommand{\plot}[1]{\label{fig:#1}}\input{unseen}"
    body = "\\plot{a} See \\ref{x-a} and \\ref{fig:a}.\n\nSee \\ref{fig:b}."
    assert places(project, {"a.tex": main(body, preamble)}) == ["a.tex:5"]


BOOK = {
    "main.tex": main("\\input{one}\n\\input{two}"),
    "one.tex": "It is all in \\ref{two}.\n\nIt was never in \\ref{old}.\n",
    "two.tex": "\\section{Two}\\label{two}\nThe jobs wait in a queue.\n",
}


@pytest.mark.parametrize(
    "change",
    [{"two.tex": BOOK["two.tex"].replace("{two}", "{2}")}, {"main.tex": main("\\input{one}")}],
)
def test_a_commit_that_takes_a_label_away_is_told_of_the_unchanged_file(project, change):
    assert places(project, BOOK) == ["one.tex:3"]
    project.git("init")
    project.commit()
    assert places(project, change, "--staged") == []
    project.git("add", "-A")
    assert project.places(*RULE, "--staged") == ["one.tex:1"]
    assert project.places(*RULE, "--staged", "--only-named", *change) == ["one.tex:1"]
    assert project.places(*RULE) == ["one.tex:1", "one.tex:3"]
