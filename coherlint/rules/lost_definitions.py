"""Variables and functions that a page still uses after an edit took away their definition."""

import re
from collections.abc import Iterator
from dataclasses import replace

from coherlint.document import Span
from coherlint.english.change_notes import POINTS_BACK, SAYS_TO_SET
from coherlint.rules.candidate import PLACE, Candidate
from coherlint.rules.layout import Layout, Mention
from coherlint.rules.page import Page
from coherlint.rules.revision import Revision
from coherlint.rules.word_edits import quoted

_PROMPT = r"[\s>`]*+(?:[$%] |[\w ]{1,12}(?:\(\d+\))?> |In \[\d+\]: )?"
_DECLARES = re.compile(
    r"(?:\b(?:export|setx?|setenv|ENV|ARG|read|declare|local|let|const|var|val|mut)"
    r"(?: -\w+)* \$?|\$env:)\Z"
)
_DECLARES_A_FUNCTION = re.compile(r"\b(?:def|function|func|fn|fun|class) \Z")
_OPENS_STATEMENT = re.compile(rf"{_PROMPT}(?:[A-Z][\w<>\[\]]*+ |\$)?")
_IS_ASSIGNED = re.compile(r"\s*+(?::?=(?![=>~])|<- )(?!.*,\s*+$)")
_MAY_BIND = re.compile(
    r"\b(?:import|from|use|using|require|alias|as|for|let|const|var|val|def|defp|function|func|fn"
    r"|fun|class|lambda|catch|export|read|set|setx|setenv|ENV|ARG)\b[^=]*+\Z|\|[\w, ]*+\Z"
)
_MAY_BE_BOUND = re.compile(r"[\w\s,\])}\"']*+(?::?=(?!=)|<-|->|:(?!:))|[^(]*+\)\s*+(?:=>|\{|do\b)")
_EXPANDS = re.compile(r"(?:\$\{?|\$env:|%|(?i:env\w*+)[.(\[]++(?:get\()?[\"']?)\Z")
_IS_MEMBER_OR_TEXT = re.compile(r"[.:/@<\\-]\Z|^[^\"']*+[\"'][^\"']*+\Z")
_CALLS_OR_PASSES = re.compile(r"[(\[,=+*]\s?\Z|\breturn \Z"), re.compile(r"\.\w|[(\[]")
_LANGUAGE = re.compile(r"\s*+(?:```++|~~~++|\.\. [\w-]++::) ?([a-z]++)")
_MOST_MENTIONS = 200


def uses_without_definition(page: Page, previous: Page | None) -> Iterator[Candidate]:
    """Only the first use of each is reported, since one step mends them all."""
    if not (revision := Revision.of(page, previous)):
        return
    renamed = {change.old.start: change.new for change in revision.changes}
    seen = set()
    for definition, at in revision.deleted_from_code():
        if definition.text not in seen and _defines(revision.old, definition):
            seen.add(definition.text)
            new_name = renamed.get(definition.start)
            is_function = _DECLARES_A_FUNCTION.search(revision.old.before(definition))
            # A function with a plain name, such as `render`, may also come from a library.
            if is_function and not new_name and definition.text.isalpha():
                continue
            if use := _first_use(revision, definition, at):
                yield _finding(revision, at, new_name, use)


def _defines(layout: Layout, mention: Mention) -> bool:
    before, after = layout.before(mention), layout.after(mention)
    if code := mention.place.kind != "code" and layout.inline_code(mention):
        before = layout.text[code.start : mention.start]
        return bool(_DECLARES.search(before) and after.startswith("="))
    if _DECLARES_A_FUNCTION.search(before):
        return not _IS_MEMBER_OR_TEXT.search(before)
    return bool(
        (_DECLARES.search(before) and (mention.text.isupper() or "=" in after))
        or (_OPENS_STATEMENT.fullmatch(before) and _IS_ASSIGNED.match(after))
    )


def _first_use(revision: Revision, definition: Mention, deleted_at: int) -> Mention | None:
    layout = revision.new
    mentions = layout.named(definition.text)
    if len(mentions) > _MOST_MENTIONS or revision.old.tells_of_the_past(definition.place):
        return None
    uses = []
    for mention in mentions:
        if _is_expanded(layout, mention):
            uses.append(mention)
        elif _may_define(revision, mention):
            return None
        elif _is_used(layout, mention) and _share_a_language(revision, definition, mention):
            uses.append(mention)
    return next(
        (
            use
            for use in uses
            if use.start >= deleted_at
            and not revision.is_written(use)
            and not layout.tells_of_the_past(use.place)
        ),
        None,
    )


def _is_expanded(layout: Layout, mention: Mention) -> bool:
    """As in $NAME, or read from the environment."""
    is_assigned = _IS_ASSIGNED.match(layout.after(mention))
    return bool(_EXPANDS.search(layout.before(mention)[-30:]) and not is_assigned)


def _may_define(revision: Revision, mention: Mention) -> bool:
    """New prose that names a variable is taken to say where it comes from."""
    layout = revision.new
    if mention.place.kind != "code":
        is_code = layout.inline_code(mention) or mention.text.isupper()
        text = mention.place.text
        tells_how = SAYS_TO_SET.search(text) and not POINTS_BACK.search(text)
        return bool(is_code and (revision.is_written(mention) or tells_how))
    if layout.is_in_comment(mention):
        return revision.is_written(mention)
    before, after = layout.before(mention), layout.after(mention)
    return bool(_MAY_BIND.search(before) or _MAY_BE_BOUND.match(after))


def _is_used(layout: Layout, mention: Mention) -> bool:
    if mention.place.kind != "code":
        code = layout.inline_code(mention)
        is_constant = mention.text.isupper() and len(mention.text) > 2
        return bool(code and (is_constant or POINTS_BACK.search(mention.place.text)))
    if layout.is_in_comment(mention):
        return False
    before, after = layout.before(mention), layout.after(mention)
    return not _IS_MEMBER_OR_TEXT.search(before) and bool(
        _CALLS_OR_PASSES[0].search(before) or _CALLS_OR_PASSES[1].match(after)
    )


def _share_a_language(revision: Revision, definition: Mention, use: Mention) -> bool:
    """True unless both blocks name theirs. `js` and `javascript` count as one."""
    found = [
        _LANGUAGE.match(layout.text, mention.place.start)
        for layout, mention in ((revision.old, definition), (revision.new, use))
    ]
    return len({language[1][0] for language in found if language}) < 2


def _finding(revision: Revision, at: int, renamed: Mention | None, use: Mention) -> Candidate:
    name = quoted(use.text)
    if renamed:
        related = renamed.span
        message = f"This still uses {name}, but the edit renamed it {quoted(renamed.text)} {PLACE}."
    else:
        related = Span(at, at)
        message = f"This uses {name}, but the edit deleted the step that defined it {PLACE}."
    return replace(revision.new.page.at_wrong_words(use.span, message), related=related)
