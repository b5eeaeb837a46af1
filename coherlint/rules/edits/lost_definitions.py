"""Variables and functions that a page still uses after an edit took away their definition."""

from collections.abc import Iterator
from dataclasses import replace

from coherlint.document import Span
from coherlint.english.change_notes import GIVES_EXAMPLES, POINTS_BACK, SAYS_TO_SET
from coherlint.regex import regex
from coherlint.rules.candidate import PLACE, Candidate
from coherlint.rules.edits.layout import Layout, Mention
from coherlint.rules.edits.left_behind import MOST_MENTIONS, rewriting
from coherlint.rules.edits.revision import Revision
from coherlint.rules.page import Page
from coherlint.rules.word_edits import quoted

# Patterns that end in \Z are searched in the text before a name. The others match what follows it.
_DECLARES = regex(
    r"(?:\b(?:export|setx?|setenv|ENV|ARG|read|declare|local|let|const|var|val|mut)"
    r"(?: -\w++)*+ \$?|\$env:)\Z"
)
_DECLARES_A_FUNCTION = regex(r"\b(?:def|function|func|fn|fun|class) \Z")
_DECLARES_IN_A_PROGRAM = regex(r"\b(?:const|let|var|val|def|class) \Z")
_DECLARES_A_PARAMETER = regex(r"\b(?:function|fn|as|use|catch)\b[^=]*+\Z")
_OPENS_STATEMENT = regex(
    r"^[\s>]*+(?:[$%] |\w{1,12}(?:\(\d+\))?> |In \[\d+\]: )?(?:[A-Z][\w<>\[\]]*+ |\$)?\Z"
)
_IS_ASSIGNED = regex(r"\s*+(?::?=(?![=>~])|<- )")
_IS_OUTPUT = regex(r" = <\w[\w.]*+ .* at 0x")
_MAY_BIND = regex(
    r"\b(?:import|from|use|using|require|alias|as|for|let|const|var|val|def|defp|function|func|fn"
    r"|fun|class|lambda|catch|export|read|set|setx|setenv|ENV|ARG)\b(?:(?! in | of )[^=])*+\Z"
    r"|\|[\w, ]*+\Z"
)
_MAY_BE_BOUND = regex(
    r"[\w\s,\])}]*+(?::?=(?!=)|<-|->)|\??:(?!:|$)|[\w\s,]*+\)\s*+(?:=>|\{)"
    r"|(?![.(\[])[^=()]*+(?<= )= "
)
_EXPANDS = regex(r"(?:\$\{?|\$env:|(?i:env(?:iron)?)(?:\.get)?[.(\[][\"']?)\Z")
_HAS_A_FALLBACK = regex(r":?[-=]\S*\}")
_IS_MEMBER = regex(r"(?:[.:/@<\\-]|->|\{\{ )\Z")
_IS_PASSED = regex(r"(?:[(\[,=+*]\s?|\b(?:return|await|print|for .{1,40} (?:in|of)) |\{)\Z")
_IS_CALLED = regex(r"\.\w|[(\[]")
_OWN_VALUE = regex(r"\$\{?(\w++)|=\s*+(\w++)(?!\()")
_SET_BY_THE_SYSTEM = frozenset("HOME PATH PWD SHELL USER LANG TERM TMPDIR HOSTNAME".split())
_LANGUAGE = regex(r"\s*+(?:```++|~~~++|\.\. [\w-]++::) ?(?P<name>[a-z]++)")
_SECTIONS_APART = 1
_NEXT_LINE = regex(r"\s*+(.{0,200})")


def uses_without_definition(page: Page, previous: Page | None) -> Iterator[Candidate]:
    """Only the first use of each is reported, since one step mends them all."""
    return (candidate for candidate, is_sure in _uses(page, previous) if is_sure)


def distant_uses_without_definition(page: Page, previous: Page | None) -> Iterator[Candidate]:
    """An example far below is often an excerpt, which leaves its definitions out."""
    return (candidate for candidate, is_sure in _uses(page, previous) if not is_sure)


def _uses(page: Page, previous: Page | None) -> list[tuple[Candidate, bool]]:
    if not (revision := Revision.of(page, previous)):
        return []
    return page.document.derived.get((_uses, revision), lambda: [*_uses_of(revision)])


def _uses_of(revision: Revision) -> Iterator[tuple[Candidate, bool]]:
    renamed = {change.old.start: change.new for change in revision.changes}
    seen = set()
    for definition, at in revision.deleted_from_code():
        if definition.text not in seen and _defines(revision.old, definition):
            seen.add(definition.text)
            new_name = renamed.get(definition.start)
            if use := _first_use(revision, definition, at, bool(new_name)):
                layout = revision.new
                deleted_in = layout.places[max(0, layout.index_at(at))].section
                is_near = use.place.section - deleted_in <= _SECTIONS_APART
                is_sure = is_near or use.text.isupper() or _is_expanded(layout, use)
                yield _finding(revision, definition, at, new_name, use), is_sure


def _defines(layout: Layout, mention: Mention) -> bool:
    before, after = layout.before(mention), layout.after(mention)
    if layout.is_in_comment(mention) or layout.tells_of_the_past(mention.place):
        return False
    if mention.text in _SET_BY_THE_SYSTEM or _is_updated(layout, mention):
        return False
    if mention.place.kind != "code":
        return bool(_DECLARES.search(before) and after.startswith("="))
    if _DECLARES.search(before):
        return mention.text.isupper() or "=" in after
    is_argument = after.rstrip().endswith((",", "\\"))
    if _IS_OUTPUT.match(after):
        return False
    return bool(
        _DECLARES_A_FUNCTION.search(before)
        or (_OPENS_STATEMENT.search(before) and _IS_ASSIGNED.match(after) and not is_argument)
    )


def _first_use(
    revision: Revision, definition: Mention, deleted_at: int, is_renamed: bool
) -> Mention | None:
    """None if anything before it may define the name. A function may also be defined after it."""
    layout = revision.new
    mentions = layout.named(definition.text)[:MOST_MENTIONS]
    if _DECLARES_A_FUNCTION.search(revision.old.before(definition)):
        # One with a plain name, such as `render`, may come from a library too.
        is_common_word = definition.text.isalpha() and definition.text.islower()
        if (is_common_word and not is_renamed) or any(
            _may_define(revision, mention) for mention in mentions if mention.place.kind == "code"
        ):
            return None
    can_expand = not _DECLARES_IN_A_PROGRAM.search(revision.old.before(definition))
    was_the_step = _was_the_only_step(revision, definition)
    for mention in mentions:
        if layout.tells_of_the_past(mention.place) or _is_updated(layout, mention):
            continue
        is_expanded = can_expand and _is_expanded(layout, mention)
        if not is_expanded and _may_define(revision, mention):
            return None
        is_left = mention.start >= deleted_at and not revision.is_written(mention)
        is_used = (
            was_the_step
            and _is_used(layout, mention)
            and _share_a_language(revision, definition, mention)
        )
        if is_left and (is_expanded or is_used):
            return None if _HAS_A_FALLBACK.match(layout.after(mention)) else mention
    return None


def _was_the_only_step(revision: Revision, definition: Mention) -> bool:
    """Not so if earlier code did without it, or if it has only moved, as whole examples do."""
    old, new, name = revision.old, revision.new, definition.text
    earlier = (m for m in old.named(name)[:MOST_MENTIONS] if m.start < definition.place.start)
    statement = old.statement(definition).strip()
    return not any(
        m.place.kind == "code" and _is_used(revision.old, m) for m in earlier
    ) and not any(new.statement(m).strip() == statement for m in new.named(name)[:MOST_MENTIONS])


def _is_updated(layout: Layout, mention: Mention) -> bool:
    """Assigned from its own value, which something else must have given it."""
    after, name = layout.after(mention), mention.text
    return bool(
        mention.place.kind == "code"
        and _IS_ASSIGNED.match(after)
        and any(name in found for found in _OWN_VALUE.findall(after))
    )


def _is_expanded(layout: Layout, mention: Mention) -> bool:
    """As in $NAME, or read from the environment."""
    before = layout.before(mention)
    if mention.place.kind != "code" and _tells_how_to_set(mention):
        return False
    is_bound = _IS_ASSIGNED.match(layout.after(mention)) or _DECLARES_A_PARAMETER.search(before)
    return bool(_EXPANDS.search(before[-30:]) and not is_bound)


def _tells_how_to_set(mention: Mention) -> bool:
    text = mention.place.text
    return bool(SAYS_TO_SET.search(text) and not POINTS_BACK.search(text))


def _may_define(revision: Revision, mention: Mention) -> bool:
    """New prose that names a variable is taken to say where it comes from."""
    layout = revision.new
    before, after = layout.before(mention), layout.after(mention)
    if mention.place.kind != "code":
        is_name = layout.inline_code(mention) or mention.text.isupper()
        says_so = revision.is_written(mention) or _tells_how_to_set(mention)
        return bool(is_name and (says_so or _IS_ASSIGNED.match(after)))
    if layout.is_in_comment(mention):
        return revision.is_written(mention)
    if revision.is_written(mention) and not after.strip():
        return True  # its value may follow on the next line
    is_text = _is_quoted(before) and not mention.text.isupper()
    return not is_text and bool(_MAY_BIND.search(before) or _MAY_BE_BOUND.match(after))


def _is_used(layout: Layout, mention: Mention) -> bool:
    before, after = layout.before(mention), layout.after(mention)
    if mention.place.kind != "code":
        is_constant = mention.text.isupper() and len(mention.text) > 2
        is_meant = POINTS_BACK.search(mention.place.text) or (
            is_constant and not GIVES_EXAMPLES.search(before)
        )
        return bool(layout.inline_code(mention) and is_meant and not _IS_MEMBER.search(before))
    if layout.is_in_comment(mention) or _IS_MEMBER.search(before) or _is_quoted(before):
        return False
    return bool(_IS_PASSED.search(before) or _IS_CALLED.match(after))


def _share_a_language(revision: Revision, definition: Mention, use: Mention) -> bool:
    """The first letter is enough to tell two apart, and makes `js` and `javascript` one."""
    languages = [
        _LANGUAGE.match(layout.text, mention.place.start)
        for layout, mention in ((revision.old, definition), (revision.new, use))
    ]
    return len({found["name"][0] for found in languages if found}) < 2


def _is_quoted(before: str) -> bool:
    return any(before.count(mark) % 2 for mark in "\"'")


def _finding(
    revision: Revision, definition: Mention, at: int, renamed: Mention | None, use: Mention
) -> Candidate:
    layout, name = revision.new, quoted(use.text)
    if renamed:
        message = f"This still uses {name}, but the edit renamed it {quoted(renamed.text)} {PLACE}."
        fix = rewriting(layout, [use], renamed.text)
        return replace(layout.candidate(use, message), related=renamed.span, fix=fix)
    step = quoted(revision.old.statement(definition))
    message = f"This uses {name}, but the edit deleted {step}, which defined it {PLACE}."
    following = _NEXT_LINE.match(layout.text, at)
    assert following
    return replace(layout.candidate(use, message), related=Span(*following.span(1)))
