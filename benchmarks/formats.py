"""Check the readers on a folder of real files, against docutils, Asciidoctor and Pandoc.

    python benchmarks/formats.py FOLDER

For AsciiDoc it needs Ruby and the `asciidoctor` gem, and for LaTeX `pandoc`. Agreement is the
share of the words in either reading that both have, without code, addresses and variables. A
notebook's cells are compared with `json.loads`.
"""

import json
import re
import subprocess
import sys
import unicodedata
from collections import Counter, defaultdict
from html import unescape
from pathlib import Path

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import directives, roles

from coherlint.document import Document
from coherlint.errors import InputError
from coherlint.readers import is_page, read, read_page, reader_for
from coherlint.readers.rst.directives import Holds, holds_of

_NOT_WORDS = re.compile(r"\b\w+://\S+|\{[\w:-]+\}")
_JSON_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4})+")
_UNREAD_NODES = (
    nodes.table, nodes.system_message, nodes.substitution_definition, nodes.literal, nodes.math,
    nodes.title_reference, nodes.substitution_reference, nodes.footnote_reference,
    nodes.citation_reference, nodes.figure,
)  # fmt: skip
_UNREAD_BY_US = {"Header", "Table", "Cite", "Code", "Math", "RawInline", "RawBlock"}
"""Among Pandoc's nodes."""
_TEXT_ROLES = {"term", "dfn", "abbr"}
_ASCIIDOCTOR = """
require 'asciidoctor'; require 'json'
Asciidoctor::LoggerManager.logger = Asciidoctor::NullLogger.new
def texts(node)
  case node.context
  when :table then []
  when :list_item then [node.text.to_s, *node.blocks.flat_map { texts _1 }]
  when :dlist then node.items.map(&:last).compact.flat_map { texts _1 }
  else node.content_model == :simple ? [node.content] : node.blocks.flat_map { texts _1 }
  end
end
STDIN.each_line do |line|
  page = Asciidoctor.load JSON.parse(line), safe: :secure,
    attributes: 'skip-front-matter experimental'
  puts JSON.generate texts(page)
end
"""
_ASCIIDOC_OUTSIDE = re.compile(
    r"(?m)^(?:(?:ifn?def|ifeval|endif|include)::.*|:[\w-]+: .*[^\\\n])\n"
)
"""Both branches of a condition are read, nothing is included, and attributes stay variables."""
_BARE_LINK = re.compile(r"<<[^,<>]+>>|\b(?:xref|link):[^\s\[]+\[\]")
"""Its text is made from its target, and is not the writer's."""


class _Container(rst.Directive):
    optional_arguments, final_argument_whitespace, has_content = 1, True, True

    def run(self) -> list[nodes.Node]:
        holder, holds = nodes.container(), holds_of(self.name)
        if holds in (Holds.PROSE, Holds.VERSION) and self.arguments:
            text = self.arguments[0].split(None, holds is Holds.VERSION)[holds is Holds.VERSION :]
            holder += nodes.paragraph("", "", *self.state.inline_text("".join(text), 0)[0])
        if holds in (Holds.PROSE, Holds.VERSION, Holds.TITLED, Holds.SEPARATE):
            self.state.nested_parse(self.content, self.content_offset, holder)
        return [holder]


def _role(name: str, raw: str, text: str, *_: object) -> tuple[list[nodes.Node], list[nodes.Node]]:
    title = re.fullmatch(r"(?s)(.+?)\s*<[^<>]+>", text)
    is_text = name in _TEXT_ROLES or (title and name.endswith(("ref", "doc")))
    return [(nodes.inline if is_text else nodes.literal)(raw, title[1] if title else text)], []


def docutils_text(text: str) -> str:
    """Sphinx's directives and roles are stood in for, and no file is read."""
    known, role = directives.directive, roles.role
    own = {"note", "warning", "tip", "important", "admonition", "topic", "sidebar", "container"}
    directives.directive = lambda name, *more: (
        known(name, *more) if name in own else (_Container, [])
    )
    roles.role = lambda name, *more: (role(name, *more)[0] or _role, [])
    settings = frontend.get_default_settings(rst.Parser)
    settings.report_level, settings.halt_level, settings.line_length_limit = 5, 5, 10**7
    try:
        rst.Parser().parse(text, page := utils.new_document("page", settings))
    finally:
        directives.directive, roles.role = known, role

    def texts(node: nodes.Node, is_prose: bool) -> str:
        if isinstance(node, nodes.Text):
            return node.astext() if is_prose else ""
        if isinstance(node, _UNREAD_NODES):
            return " "
        is_paragraph = isinstance(node, nodes.paragraph)
        inner = "".join(texts(child, is_prose or is_paragraph) for child in node.children)
        return f"{inner} " if is_paragraph else inner

    return texts(page, False)


def asciidoctor_texts(texts: list[str]) -> list[str]:
    lines = "".join(
        json.dumps(_ASCIIDOC_OUTSIDE.sub("", _BARE_LINK.sub("{link}", text))) + "\n"
        for text in texts
    )
    command = ["ruby", "-EUTF-8", "-e", _ASCIIDOCTOR]
    run = subprocess.run(command, input=lines.encode(), stdout=subprocess.PIPE, check=True)
    pages = (" ".join(json.loads(line)) for line in run.stdout.splitlines())
    pages = (
        re.sub(r'(?s)<(code|kbd)\b.*?</\1>|<sup class="footnote.*?</sup>', " ", p) for p in pages
    )
    return [unescape(re.sub("<[^>]*>", "", page)) for page in pages]


def pandoc_text(text: str) -> str | None:
    """None if Pandoc cannot read it. It expands no macro, and opens no file."""
    command = ["pandoc", "--sandbox", "--from=latex+raw_tex-latex_macros", "--to=json"]
    try:
        run = subprocess.run(command, input=text.encode(), capture_output=True, timeout=20)
    except subprocess.TimeoutExpired:
        return None

    def texts(node: object) -> str:
        if isinstance(node, list):
            return "".join(map(texts, node))
        if not isinstance(node, dict):
            return ""
        if node["t"] == "Str":
            return node["c"]
        if node["t"] == "DefinitionList":
            return texts([definitions for _, definitions in node["c"]])
        inner = " " if node["t"] in _UNREAD_BY_US or "c" not in node else texts(node["c"])
        return f" {inner} " if node["t"] in ("Para", "Plain", "Note") else inner

    return None if run.returncode else texts(json.loads(run.stdout)["blocks"])


def cells_text(text: str) -> str:
    cells = (cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "markdown")
    return " ".join(prose(read("".join(cell["source"]))) for cell in cells)


def prose(document: Document) -> str:
    return " ".join(re.sub("`[^`]*`", " ", sentence.text) for sentence in document.sentences)


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W\d_]+", _NOT_WORDS.sub(" ", text)))


def _is_written_in_tex(word: str, written: str) -> bool:
    """A word that is made with a macro must have its letters there, in their order."""
    if not re.search(r"[\\{}%]", written):
        return word.replace("’", "'") == written.replace("’", "'")
    rest = iter(unicodedata.normalize("NFD", written))
    letters = re.findall("[a-zA-Z0-9]", unicodedata.normalize("NFD", word))
    return all(letter in rest for letter in letters)


def misplaced(document: Document) -> int:
    """How many words do not stand in the saved file where their range says."""
    source, count = document.source, 0
    for word in (w for s in document.sentences for w in s.words if w.kind == "word"):
        saved = source.saved.text[slice(*source.saved.span(source.range(word.start, word.end)))]
        written = unescape(_JSON_ESCAPES.sub(lambda m: json.loads(f'"{m[0]}"'), saved))
        if document.format == "LaTeX":
            count += not _is_written_in_tex(word.text, saved)
        else:
            count += (written[:1], written[-1:]) != (word.text[0], word.text[-1])
    return count


def main(folder: Path) -> None:
    texts: dict[str, dict[Path, str]] = defaultdict(dict)
    for path in sorted(filter(is_page, folder.rglob("*.*"))):
        texts[reader_for(path.name).name][path] = read_page(path)
    references = {
        "reStructuredText": lambda some: [*map(docutils_text, some)],
        "AsciiDoc": asciidoctor_texts,
        "LaTeX": lambda some: [*map(pandoc_text, some)],
        "Jupyter notebooks": lambda some: [*map(cells_text, some)],
    }
    for name in sorted(texts.keys() & references):
        documents, counts = {}, Counter[str]()
        for path, text in texts[name].items():
            try:
                documents[path] = read(text, path.name)
            except InputError as error:
                print(f"{path}: {error}", file=sys.stderr)
        expected = references[name]([texts[name][path] for path in documents])
        for document, text in zip(documents.values(), expected, strict=True):
            counts.update(misplaced=misplaced(document), compared=text is not None)
            if text is not None:
                ours, theirs = words(prose(document)), words(text)
                counts.update(both=(ours & theirs).total(), either=(ours | theirs).total())
        print(
            f"{name}: {len(documents)} files, {counts['compared']} compared, {counts['either']} "
            f"words, agreement {counts['both'] / max(1, counts['either']):.2%}, "
            f"{counts['misplaced']} misplaced"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
