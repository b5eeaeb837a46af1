import time

import pytest

from checks import fixed, marked, sentences_marked
from coherlint.document import Edit
from coherlint.document.protection import Protection
from coherlint.readers import holds_prose, read
from pages import TWICE

BLOCKS = {
    "preamble": "\\title{A b.}\nNo. \\begin{document}\n«One.» «Two.»\n\n«Three.»\\end{document} No.",
    "a chapter": "\\chapter*{A. B}\\label{a}\n\\noindent «One\n% No. No.\ntwo.» % No.\n«Three»\\par «Four»",
    "abstract": "\\begin{abstract}\n«One.»\n\\end{abstract}",
    "theorem": "\\begin{theorem}[Of Euler]\\label{a}\n«All $x$ are even.»\n\\end{theorem}",
    "items": "\\begin{description}[a]\\item[A term] «One»\n\\item<2-> «Two»\\end{description}",
    "figure": "\\begin{figure}[h]\\centering\\includegraphics{a}\\caption[No]{«One.»}\\end{figure}",
    "table": "\\begin{table}\\begin{tabular}{l|l} No. & No \\end{tabular}\\caption{«A»}\\end{table}",
    "footnote": "«One.»\\footnote{«Two.» «Three.»} «Four.»",
    "verbatim": "«Run:»\n\\begin{verbatim}\nIt is { $ % in the\n\\end{verbatim}\n«Done.»",
    "listing": "\\begin{minted}{c}\nIt is in the box.\n\\end{minted}\n«Done.»",
    "picture": "\\begin{tikzpicture}\\node {It is in the box.};\\end{tikzpicture}«Done.»",
    "own listing": "\\lstnewenvironment{out}{}{}\\begin{out}It is in the box.\\end{out}",
    "unknown prose": "\\begin{aside}{A title}\n«It is in the box.»\n\\end{aside}",
    "unknown code": "\\begin{sample}\nx = f(y) % {\n\\end{sample}\n«Done.»",
    "unknown macros": "\\mytitle{Results}\n«It works.» \\myskip\n\\vskip 2mm «So do I.» \\done",
    "prose in a macro": "\\remark{a}{«It is in the box.»}\n\n«Done.»",
    "definitions": "\\newcommand{\\a}[1]{No. \\begin{quote}}\\def\\b#1{No.}\\let\\c=\\d «One.»",
    "switched off": "\\iffalse\nNo. \\ifx\\a\\b\\fi No.\n\\fi\n\\begin{comment}No.\\end{comment}«One.»",
    "formula alone": "«We have:»\n\\[ x = y \\]\n«It follows.»",
    "formula with a stop": "«We have\n\\begin{align} x &= y. \\label{a}\\end{align}»\n«It follows.»",
    "unknown math": "So \\bq x^2 = y \\eq holds.\n\n«Done.»",
    "lines": "«Ann Roe»\\\\[1ex] «Main Street, and\\\\ more.»",
    "nothing closes": "«It costs $5 {or \\( so.»\n\n«One.» \\begin{quote} «Two $x$.» \\end{a}",
}


@pytest.mark.parametrize("case", BLOCKS.values(), ids=BLOCKS)
def test_what_is_prose(case):
    assert sentences_marked(case, "a.tex") == case


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Pages~1--2 are ``fine''---or `so'.", "Pages 1–2 are “fine”—or ‘so'."),
        (r"Na\"ive caf\'{e}s of Stra\ss e \c{c}a, {\o}l.", "Naïve cafés of Straße ça, øl."),
        (r"Take 5\% \& R\_1, e.g.\ Rust\ldots", "Take 5% & R_1, e.g. Rust…"),
        (r"Ask Prof.~Roe and Sen.\ Doe, \eg Ann.", "Ask Prof. Roe and Sen. Doe, e.g. Ann."),
        (r"See Fig. \ref{a} and Thm.~\ref{b}.", "See Fig. `a` and Thm. `b`."),
        (r"If $a. B$ or \(c\), then $\text{d $e$}$.", r"If `a. B` or `c`, then `\text{d $e$}`."),
        ("So\n$$ x = 1, $$\nwhere $x$ is odd.", "So `x = 1`, where `x` is odd."),
        (r"So \be x^2 \ee holds.", "So `x^2` holds."),
        (r"Queues~\cite{a}, \cite{b} are fast \citep[p.~3]{c}.", "Queues are fast."),
        (r"As \citet{a} show in \cite{b}, it works.", "As `a` show in `b`, it works."),
        (r"\cite{a} shows it (\cite{b}).", "`a` shows it (`b`)."),
        (r"Roe et al.~\cite{a} show it.", "Roe et al. show it."),
        (r"Run \verb|a%b{|, \texttt{c\_d}, {\tt e} or |f|.", "Run `a%b{`, `c_d`, `e` or `f`."),
        (r"See \url{a%20b} or \href{c%20d}{the page}.", "See `a%20b` or the page."),
        (r"\LaTeX{} and \tool[a]{b} are \emph{very} {\bf good}.", "`LaTeX` and `b` are very good."),
        ("It is in%\n  deed\\index{a b} \\enquote{so}.", "It is indeed “so”."),
        (
            r"A queue\footnote{It is on a disk. It is slow.} holds them.",
            "A queue (It is on a disk. It is slow.) holds them.",
        ),
        (r"Use Git\footnote{\url{a}}.", "Use Git."),
    ],
)
def test_a_sentence_reads_as_it_shows(source, text):
    assert [sentence.text for sentence in read(source, "a.tex").sentences] == [text]


def test_words_stand_at_their_ranges():
    text = "A \\emph{caf\\'e} has $x$~cups~\\cite{a}."
    words = read(text, "a.tex").sentences[0].words
    assert [text[w.start : w.end] for w in words] == ["A", "caf\\'e", "has", "$x$", "cups", "."]
    assert [text[slice(*words[at].outer)] for at in (1, 4)] == ["\\emph{caf\\'e}", "cups~\\cite{a}"]


def test_headings_lists_and_kinds_of_blocks():
    document = read(
        "\\section{On $x$}\nOne.\\footnote{Two.}\n\\subsection[B]{The \\emph{rest}}\n"
        "\\begin{enumerate}\\item A.\\begin{itemize}\\item B.\\end{itemize}\\item C.\\end{enumerate}"
        "\\begin{quote}D.\\end{quote}",
        "a.tex",
    )
    assert [h.text for h in document.sections[-1].headings] == ["On `x`", "The rest"]
    assert [(x.first_number, len(x.items)) for x in document.lists] == [(1, 2), (None, 1)]
    assert [b.kind for b in document.blocks] == ["paragraph", "footnote", *["item"] * 3, "quote"]


@pytest.mark.parametrize(
    ("rule", "case"),
    [
        ("garbled", r"Read «the~the» file, and the data \cite{a} data."),
        ("garbled", r"A queue\footnote{It is on «the the» disk.} holds them."),
        ("unbalanced", r"It is (so.\footnote{Or not.}) It is $[0, 1)$ «(»or ``so''."),
        ("empty-section", "\\section{A}\nYes.\n«\\section{B}\\label{b}»\n%%%\n\\newpage"),
        ("empty-section", "\\section{A}\nYes.\n\\section{B}\n\\input{b}"),
        ("miscount", "It has «three parts»:\n\\begin{itemize}\\item A\n\\item B\\end{itemize}"),
        (
            "miscount",
            "It has three parts:\n\\begin{itemize}\\item A\\item B\\input{c}\\end{itemize}",
        ),
    ],
)
def test_rules(rule, case):
    assert marked(rule, case, "a.tex") == case


@pytest.mark.parametrize(
    ("text", "is_fixed"),
    [
        (r"\caption{It is in the the box.}", True),
        (r"So $x$ is in the the box~\cite{a}.", True),
        (r"She said ``it is in the the box'' to me.", False),
        (r"She said~`it is in the the box' to me.", False),
        (r"She said \enquote{it is in the the box} to me.", False),
        (r"\begin{quote}It is in the the box.\end{quote}", False),
        (r"See \href{a}{what is in the the box}.", False),
        (r"So $x \text{ is in the the box}$ and \tool{it is in the the box} hold.", False),
    ],
)
def test_what_a_fix_may_touch(text, is_fixed):
    mended = text.replace("the the", "the") if is_fixed else text
    assert fixed("garbled", text, unsafe=True, filename="a.tex") == mended


@pytest.mark.parametrize("markup", [r"\label{a}", r"\index{a}", "% Why?\n"])
def test_no_copy_is_deleted_with_what_it_defines(markup):
    text = f"{TWICE} {TWICE.replace(' ', f' {markup}', 1)}\n"
    assert "«" in marked("repeated", text, "a.tex")
    assert fixed("repeated", text, unsafe=True, filename="a.tex") == text


@pytest.mark.parametrize(("new", "is_allowed"), [("RD", True), ("R&D", False), ("5%", False)])
def test_a_fix_writes_no_special_character(new, is_allowed):
    assert Protection(read("Ask them now.", "a.tex")).allows([Edit(4, 8, new)]) == is_allowed


@pytest.mark.parametrize(
    ("text", "is_prose"),
    [
        ("\\documentclass{book}\\input{a}", True),
        ("The jobs wait in a queue.", True),
        ("% These are all of our macros.\n\\newcommand{\\a}{one of the few things}", False),
        ("a & 1 & 2 \\\\\nb & 3 & 4 \\\\", False),
        ("\\begin{tikzpicture}\n\\draw (0,0) -- (1,1);\n\\end{tikzpicture}", False),
    ],
)
def test_macros_and_data_are_not_prose(text, is_prose):
    assert holds_prose("a.tex", lambda size: text.encode()) == is_prose


@pytest.mark.slow
@pytest.mark.parametrize(
    "piece",
    ["{", "} ", "\\item[", "\\(", "{$a} ", "\\begin{a}", "\\foo ", "\\verb", "\\label{a}", "a.~"],
)
def test_time_is_linear(piece):
    def seconds(count):
        start = time.process_time()
        read(piece * count, "a.tex")
        return time.process_time() - start

    assert seconds(20_000) < 25 * seconds(2000) + 0.2


def test_a_comment_covers_the_footnotes_of_its_paragraph():
    fault = "It is the the job."
    text = (
        f"% coherlint-disable-next\n{fault}\\footnote{{{fault}}}\n{fault}\n\nSo is «the the» task."
    )
    assert marked("garbled", text, "a.tex") == text
