"""Asciidoctor, and Antora, which finds a page by its module."""

import posixpath
import re

from coherlint.document.targets import Ids
from coherlint.index.project import Index
from coherlint.regex import regex
from coherlint.sites.pages import outlines, whole
from coherlint.sites.paths import folder_of, is_asciidoc, is_within, joined, named, scripts, stem_of
from coherlint.sites.references import Reference
from coherlint.sites.site import Located, Site, State

_RESOURCE = regex(r"(?:(?:(?P<component>[\w.-]++):)?(?P<module>[\w.-]*+):)?(?P<path>[^@:]++)")
_ID_PREFIX = regex(r"""idprefix\b['"]?\s*+[:=>,]\s*+['"]?([a-zA-Z][\w-]*+)""")


class Asciidoctor(Site):
    name = "Asciidoctor"

    def locate(self, page: str, reference: Reference) -> Located:
        if reference.kind != "xref":
            return super().locate(page, reference)
        # Such a target is one of Antora's, or of a site that is built in another way.
        if not (path := _source_path(reference)) or re.search("[:@]|^/", path):
            return Located(State.UNKNOWN)
        name = joined(folder_of(page), path)
        if found := self.existing([name, name.replace(".adoc", ".asciidoc")]):
            return found
        is_moved = "relfileprefix" in scripts(self.index) or "pages" in page.split("/")
        # The macro takes a path with another extension for that of a file which is served.
        if is_moved or not path.endswith(".adoc"):
            return Located(State.UNKNOWN)
        return self.missing([name])

    def shared(self, page: str, reference: Reference) -> State:
        return State.DEAD

    def added(self, page: str, reference: Reference) -> State:
        """The build may set what each id starts with."""
        if prefixes := _ID_PREFIX.findall(scripts(self.index)):
            if Ids([*whole(self.index, page).outlines.values()], prefixes).has(reference.fragment):
                return State.FOUND
            if reference.fragment.startswith(tuple(prefixes)):
                return State.UNSEEN
        return State.DEAD


class Antora(Asciidoctor):
    name = "Antora"

    def __init__(self, index: Index, file: str) -> None:
        super().__init__(index, joined(folder_of(file), "modules"))
        self._text = index.text(file) or ""
        self._component = _component(self._text)

    @property
    def additions(self) -> list[str]:
        """A component without a menu is mostly a part of one that another repository has."""
        has_menu = re.search(r"(?m)^nav:", self._text)
        return re.findall("collector", self._text) + ([] if has_menu else ["other parts"])

    def has_page(self, page: str) -> bool:
        own = page.removeprefix(folder_of(self.root)).lstrip("/")
        is_menu = own.startswith("nav") or f"- {own}" in self._text
        return is_asciidoc(page) and (is_menu or is_within(page, self.root))

    def locate(self, page: str, reference: Reference) -> Located:
        if not is_within(page, self.root):
            return Located(State.UNKNOWN)
        found = _RESOURCE.fullmatch(_source_path(reference))
        if (
            reference.kind != "xref"
            or not found
            or found["component"] not in (None, self._component)
        ):
            return Located(State.UNKNOWN)
        own_module, _, rest = page[len(self.root) + 1 :].partition("/")
        module = found["module"] or ("ROOT" if found["component"] else own_module)
        path = found["path"]
        if path.startswith("./"):
            path = posixpath.join(folder_of(rest.partition("/")[2]), path)
        own = joined(f"{module}/pages", path)
        if located := self.existing([joined(self.root, own)]):
            return located
        if located := self.existing(joined(root, own) for root in self._other_parts()):
            return located
        if any(alias.endswith(posixpath.basename(path)) for alias in self._aliases()):
            return Located(State.UNKNOWN)
        is_elsewhere = not self.index.files.is_folder(joined(self.root, f"{module}/pages"))
        return self.missing([joined(self.root, own)], self.additions or is_elsewhere)

    def builds_alone(self, page: str) -> bool:
        return bool(self._module_and_path(page))

    def written(self, page: str, name: str, reference: Reference) -> str:
        if not (found := self._module_and_path(name)):
            return ""
        module, path = found
        return path if page.startswith(f"{self.root}/{module}/") else f"{module}:{path}"

    def _module_and_path(self, name: str) -> tuple[str, str] | None:
        found = re.fullmatch(rf"{re.escape(self.root)}/([^/]+)/pages/(.+)", name)
        return found and (found[1], found[2])

    def _other_parts(self) -> list[str]:
        files = (x for x in named(self.index, "antora") if x.endswith("antora.yml"))
        alike = (x for x in files if _component(self.index.text(x) or "") == self._component)
        return [joined(folder_of(name), "modules") for name in alike]

    def _aliases(self) -> list[str]:
        aliases = (x for own in outlines(self.index).values() for x in own.anchors.aliases)
        return [f"{alias.removesuffix('.adoc')}.adoc" for alias in aliases]


def _source_path(reference: Reference) -> str:
    """Empty for a file that is not AsciiDoc."""
    path = reference.path
    if path.endswith((".adoc", ".asciidoc")):
        return path
    return f"{path}.adoc" if stem_of(path) == posixpath.basename(path) else ""


def _component(settings: str) -> str:
    found = re.search(r"""(?m)^name: *+['"]?([\w.-]++)""", settings)
    return found[1] if found else ""
