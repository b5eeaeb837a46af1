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
_DOMAINS = frozenset("c cpp js http rst std".split())


def holds_of(name: str) -> Holds:
    domain, _, own = name.lower().rpartition(":")
    return _BY_NAME.get(own, Holds.SEPARATE if domain in _DOMAINS else Holds.CODE)
