"""Links and cross-references whose target is not there."""

from collections.abc import Iterator

from coherlint.document import Document, Link, Span
from coherlint.document.slugs import label_name
from coherlint.document.targets import Outline, Targets, outline_of
from coherlint.index.project import Project
from coherlint.rules.candidate import Candidate
from coherlint.rules.page import Page
from coherlint.rules.references import link_definitions
from coherlint.rules.rule import Check, Scope
from coherlint.rules.word_edits import quoted
from coherlint.sites.references import Reference, references
from coherlint.sites.site import State
from coherlint.sites.suggestions import is_misspelt, nearest_target
from coherlint.sites.verdicts import BARE, PART, Verdict, generator_of, judge, makes_id

_MOST_SUGGESTIONS, _LONGEST_SUGGESTION = 50, 200


def _links(
    page: Page, previous: Page | None, project: Project | None = None
) -> Iterator[Candidate]:
    judged, reported = _Judge(page, previous, project), set()
    verdicts: dict[Reference, Verdict] = {}
    missing: set[str] = set()
    for reference, link, at in references(page.document):
        if reference not in verdicts:
            verdicts[reference] = judged.verdict(reference)
        if (verdict := verdicts[reference]).state > State.UNSEEN:
            continue
        span = Span(link.start + at, link.end + at)
        is_defined_apart = page.document.has_bracket_links and page.source(span).endswith("]")
        if is_defined_apart and reference in reported:
            continue  # one definition serves them all
        reported.add(reference)
        if verdict.lacks_file and not previous:  # after an edit, any of them may be the new one
            if reference.path in missing:
                continue
            missing.add(reference.path)
        candidate = page.at_words(span, _message(link, reference, verdict))
        yield candidate.exempt("a site generator may supply the target", verdict.state)


class _Judge:
    """Looks at the page itself, and asks the project about all else."""

    def __init__(self, page: Page, previous: Page | None, project: Project | None) -> None:
        self._page, self._previous, self._project = page, previous, project
        self._is_pandoc = page.filename.lower().endswith((".qmd", ".rmd"))
        self._suggested = 0
        self._slugs: str | None = None

    def verdict(self, reference: Reference) -> Verdict:
        if reference.kind == "crossref" and not self._page.filename.lower().endswith(".qmd"):
            return Verdict(State.UNKNOWN)
        if not reference.path and self._is_here(reference):
            return Verdict(State.FOUND)
        verdict = self._elsewhere(reference)
        if verdict.state > State.UNSEEN:
            return verdict
        if reference.kind == "label":
            was_here = self._previous and _has_label(self._previous.document, reference)
            return verdict._replace(state=State.DEAD) if was_here else verdict
        if reference.path and not verdict.or_here:
            return verdict
        if reference.path and self._is_here(reference):
            return Verdict(State.FOUND)
        outline = outline_of(self._page.document)
        may_add = outline.anchors.generators or (reference.path and outline.anchors.includes)
        state = State.UNSEEN if may_add or makes_id(outline, reference) else verdict.state
        if state is not State.DEAD and self._was_removed(outline, reference):
            state = State.DEAD
        if state is State.UNSEEN:
            return Verdict(state)
        found = self._nearest(outline, reference)
        if is_misspelt(reference.fragment, found):
            state = State.DEAD
        return Verdict(state, nearest=verdict.nearest or found)

    def _is_here(self, reference: Reference) -> bool:
        document = self._page.document
        if reference.kind == "label":
            return _has_label(document, reference)
        if self._slugs is None:
            self._slugs = self._project.ask(generator_of)[1] if self._project else ""
        return Targets(document).ids.has(reference.fragment, self._slugs)

    def _elsewhere(self, reference: Reference) -> Verdict:
        document = self._page.document
        anchors = document.anchors
        if self._project and reference.path:
            return self._project.ask(judge, *reference, "")
        if self._project:
            is_bare = self._is_pandoc or not document.headings
            standing = PART if anchors.is_part else BARE if is_bare else ""
            return self._project.ask(judge, *reference, standing, *anchors.includes)
        if reference.path or reference.kind in ("label", "crossref"):
            return Verdict(State.UNKNOWN)
        is_chapter = self._is_pandoc and reference.fragment.startswith(("sec-", "fig-", "tbl-"))
        is_open = anchors.includes or anchors.is_part or is_chapter
        return Verdict(State.UNSEEN if is_open else State.DEAD)

    def _was_removed(self, outline: Outline, reference: Reference) -> bool:
        """Whether the edit took the target away, and added nothing that may stand for it."""
        if not self._previous or not Targets(self._previous.document).ids.has(reference.fragment):
            return False
        new, old = outline.anchors, self._previous.document.anchors
        if new.is_part and not self._project:
            return False  # it may have moved to another part
        return {*new.generators, *new.includes, *new.objects} <= {
            *old.generators,
            *old.includes,
            *old.objects,
        }

    def _nearest(self, outline: Outline, reference: Reference) -> str:
        self._suggested += 1
        if self._suggested > _MOST_SUGGESTIONS:
            return ""
        old = [outline_of(self._previous.document)] if self._previous else []
        sought = reference.fragment, reference.kind, [outline], old, self._slugs or ""
        if old:
            return nearest_target(*sought)
        memo = Targets(self._page.document).ids.memo
        return memo.get((nearest_target, reference, self._slugs), nearest_target, *sought)


def _has_label(document: Document, reference: Reference) -> bool:
    names = document.derived.get(_has_label, lambda: {*map(label_name, document.anchors.labels)})
    return label_name(reference.fragment) in names


def _message(link: Link, reference: Reference, verdict: Verdict) -> str:
    kind, path, fragment = reference
    mark = "#" * (kind == "address" and not verdict.lacks_file)
    if verdict.lacks_file:
        what = "file" if kind == "address" else "page"
        fault = f"links to {quoted(path)}, but there is no such {what}"
    elif kind in ("label", "crossref"):
        fault = f"refers to {quoted(link.target)}, but no page has that label"
    else:
        owner = quoted(path) if path else "this page"
        verb, what = ("links", "heading") if mark else ("refers", "heading or target")
        fault = f"{verb} to {quoted(mark + fragment)}, but {owner} has no such {what}"
    meant = verdict.nearest if "#" in verdict.nearest else mark + verdict.nearest
    hint = f' Did you mean "{meant}"?' if 0 < len(verdict.nearest) < _LONGEST_SUGGESTION else ""
    return f"This {fault}.{hint}"


CHECKS = (Check(_links, Scope.PROJECT), *link_definitions.CHECKS)
