"""What each directive holds. One that is not known here is taken for code."""

from enum import Enum, auto


class Holds(Enum):
    PROSE = auto()
    """From its first line on."""
    QUOTE = auto()
    """Prose that someone else wrote."""
    VERSION = auto()
    """A version, then prose."""
    TITLED = auto()
    """Arguments and options, then prose after an empty line."""
    SEPARATE = auto()
    """The same, with prose that does not go on from what stands before."""
    TABLE = auto()
    NOTHING = auto()
    """Nothing shows on the page."""
    CODE = auto()


_NAMES = {
    Holds.PROSE: "attention caution danger error hint important note tip warning seealso compound "
    "highlights glossary hlist impl-detail",
    Holds.QUOTE: "epigraph pull-quote",
    Holds.VERSION: "versionadded versionchanged versionremoved deprecated version-added "
    "version-changed version-removed version-deprecated",
    Holds.TITLED: "admonition container rst-class dropdown collapse details toggle tabs tab-set "
    "grid div margin module",
    Holds.SEPARATE: "only ifconfig topic sidebar rubric tab tab-item group-tab card grid-item "
    "grid-item-card function class method classmethod staticmethod attribute property data "
    "exception decorator decoratormethod type member macro describe object option cmdoption envvar "
    "confval setting signal event directive role automodule autoclass autofunction automethod "
    "autoattribute autoproperty autodata autoexception autodecorator",
    Holds.TABLE: "table list-table csv-table flat-table",
    Holds.NOTHING: "index meta currentmodule highlight default-role default-domain sectionauthor "
    "moduleauthor codeauthor testsetup testcleanup tabularcolumns title program",
}  # fmt: skip
_BY_NAME = {name: holds for holds, names in _NAMES.items() for name in names.split()}
_WITH_IDS = frozenset("glossary module raw index productionlist math".split())
_DOMAINS = frozenset("c cpp js http rst std".split())


_SHOWN = frozenset(
    "code code-block sourcecode literalinclude parsed-literal line-block math image figure toctree "
    "contents sectnum section-numbering target-notes header footer replace unicode date centered "
    "doctest testcode testoutput todo graphviz digraph graph mermaid uml code-tab raw include "
    "productionlist".split()
)


def adds_text(name: str) -> bool:
    """Whether it may put sections and targets in the page that the source does not show."""
    own = name.lower().rpartition(":")[2]
    return own.startswith("auto") or (holds_of(name) is Holds.CODE and own not in _SHOWN)


def makes_ids(name: str) -> bool:
    """Whether HTML gets ids from it that are not the names of targets."""
    own = name.lower().rpartition(":")[2]
    return holds_of(name) is Holds.SEPARATE or own in _WITH_IDS


def holds_of(name: str) -> Holds:
    domain, _, own = name.lower().rpartition(":")
    return _BY_NAME.get(own, Holds.SEPARATE if domain in _DOMAINS else Holds.CODE)
