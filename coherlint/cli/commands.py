"""The commands and their options."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem, get_completion_class

from coherlint import __version__
from coherlint.cli import runs
from coherlint.cli.batch import Batch
from coherlint.cli.console import Console
from coherlint.cli.exits import CLEAN
from coherlint.document import Position
from coherlint.errors import SettingsError, unknown
from coherlint.models.folder import SENSITIVITIES
from coherlint.project.settings import CHOICES, MAX_THREADS
from coherlint.project.workspace import Workspace
from coherlint.readers import is_page
from coherlint.regex import regex
from coherlint.reports import FORMATS, SCORE_FORMATS
from coherlint.reports.explain import explanation, rule_list
from coherlint.rules.registry import RULES

F = TypeVar("F", bound=Callable[..., Any])
_PATH = click.Path(path_type=Path, readable=False)
_VERSION = click.version_option(__version__, "-V", "--version", message="coherlint %(version)s")
_PATHS = click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH]...")
_BASELINE = click.option(
    "--baseline", type=_PATH, metavar="FILE", help="Hide the findings that it accepts."
)
_NO_BASELINE = click.option("--no-baseline", is_flag=True, help="Show accepted findings too.")
_PLACE = regex(r"(?s)(?P<path>.+?):(?P<line>[0-9]{1,9})(?::(?P<column>[0-9]{1,9}))?:?")
"""A column may follow, so that a place can be copied from a report."""


class CheckByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = bool(args) and args[0] in (*self.commands, "-h", "--help")
        completing_first_word = ctx.resilient_parsing and not args
        # pre-commit puts file names last, with no "--" before them.
        args = [
            f"./{a}" if a[:1] == "-" and is_page(Path(a)) and os.path.lexists(a) else a
            for a in args
        ]
        return super().parse_args(ctx, args if named or completing_first_word else ["check", *args])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        if incomplete.startswith("-"):
            return check.shell_complete(click.Context(check), incomplete)
        commands = super().shell_complete(ctx, incomplete)
        return commands or [CompletionItem(incomplete, type="file")]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(ctx, formatter)
        check.format_options(ctx, formatter)


@click.group(
    "coherlint",
    cls=CheckByDefault,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    subcommand_metavar="[COMMAND] [PATH]...",
)
def cli() -> None:
    """Find sentences that are off topic, out of order, garbled, broken off or said twice.

    Without a command, it runs `check`, whose options are below.
    Exit status: 0 for no findings or only warnings, 1 for other findings, 2 when the run
    cannot be trusted.
    """


def _rule_names(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    return [name for name in RULES if name.startswith(incomplete)]


def _rules_option(name: str, text: str) -> Callable[[F], F]:
    return click.option(name, multiple=True, metavar="RULES", shell_complete=_rule_names, help=text)


def _shared_options(command: F) -> F:
    for option in (
        click.option(
            "--threads", type=click.IntRange(1, MAX_THREADS), metavar="N", help="Cores to use."
        ),
        click.option("--no-cache", is_flag=True, help="Neither read nor write the cache."),
        click.option("--stdin-filename", metavar="NAME", help="The name of the text read from -."),
        click.option("--model", type=_PATH, metavar="DIR", help="Use this model folder."),
        click.option("--config", type=_PATH, metavar="FILE", help="Use this settings file only."),
        click.option("--include", multiple=True, metavar="PATTERN", help="Take only these paths."),
        click.option(
            "--exclude", multiple=True, metavar="PATTERN", help="Skip these paths as well."
        ),
    ):
        command = option(command)
    return command


def _rule_choices(command: F) -> F:
    options = (
        click.option("--sensitivity", type=click.Choice(SENSITIVITIES), help="[default: normal]"),
        _rules_option("--select", "Report only these rules, separated by commas."),
        _rules_option("--extend-select", "Report these rules as well."),
        _rules_option("--ignore", "Do not report these rules."),
        _rules_option("--warn", "Show these rules, or all, but exit 0 for them."),
        click.option(
            "--accept",
            multiple=True,
            metavar="PHRASES",
            help="Report nothing about these words and phrases, separated by commas.",
        ),
    )
    for option in reversed(options):
        command = option(command)
    return command


def _batch(options: dict[str, Any]) -> Batch:
    paths, stdin_name = options.pop("paths"), options.pop("stdin_filename")
    only_named = options.pop("only_named", False)
    config, exclude, include = (options.pop(name) for name in ("config", "exclude", "include"))
    given = {name: value for name, value in options.items() if value not in (None, False, ())}
    for name in given.keys() & {"select", "extend_select", "ignore", "warn"}:
        given[name] = tuple(",".join(given[name]).replace(",", " ").split())
        known = CHOICES[name.replace("_", "-")]
        for rule in sorted(set(given[name]).difference(known)):
            raise SettingsError(unknown("rule", rule, known))
    if "accept" in given:
        given["accept"] = tuple(filter(str.strip, ",".join(given["accept"]).split(",")))
    workspace = Workspace(given, config, exclude, include)
    click.get_current_context().call_on_close(workspace.linters.close)
    batch = Batch(paths, stdin_name, workspace, Console(), only_named)
    click.get_current_context().call_on_close(batch.indexes.close)
    return batch


@cli.command()
@click.option("--format", type=click.Choice(FORMATS), help="How to report. [default: full]")
@_rule_choices
@click.option("--fix", is_flag=True, help="Apply the safe fixes, then report what is left.")
@click.option("--unsafe-fixes", is_flag=True, help="With --fix: apply the other fixes too.")
@click.option("--dry-run", is_flag=True, help="With --fix: print a diff, and write nothing.")
@click.option("--statistics", is_flag=True, help="Count the findings by rule and by file.")
@_BASELINE
@_NO_BASELINE
@click.option("--write-baseline", type=_PATH, metavar="FILE", help="Accept all present findings.")
@click.option("--diff", metavar="REF", help="Report only on lines changed since a git ref.")
@click.option("--staged", is_flag=True, help="Report only on what is staged for a commit.")
@click.option("--only-named", is_flag=True, help="With no PATH, check no page. For hooks.")
@click.option("--exit-zero", is_flag=True, help="Exit 0 even when there are findings.")
@_shared_options
@_PATHS
@_VERSION
def check(write_baseline: Path | None, fix: bool, statistics: bool, **options: Any) -> int:
    """Lint files and folders (default: .), or standard input (-)."""
    if options["dry_run"] and not fix:
        raise SettingsError("--dry-run shows what --fix would change: give both")
    if statistics and (write_baseline or options["dry_run"]):
        raise SettingsError("--statistics goes with neither --write-baseline nor --dry-run")
    if write_baseline is None:
        return runs.run_check(_batch(options), fix, statistics)
    if fix:
        raise SettingsError("--write-baseline accepts the pages as they are: run --fix before it")
    if options["diff"] or options["staged"]:
        raise SettingsError("--write-baseline takes whole files: leave out --diff and --staged")
    return runs.run_write_baseline(_batch(options), write_baseline)


@cli.command()
@click.option("--format", "form", type=click.Choice([*SCORE_FORMATS]), default="full")
@_rule_choices
@_shared_options
@_PATHS
def score(form: str, **options: Any) -> int:
    """Show every sentence's score as a heat map, or write the HTML report."""
    return runs.run_score(_batch(options), form)


@cli.command()
@click.argument("subject", required=False, metavar="[RULE | FILE:LINE]", shell_complete=_rule_names)
@_rule_choices
@_BASELINE
@_NO_BASELINE
@_shared_options
def explain(subject: str | None, **options: Any) -> int:
    """Say what a rule finds, or show the evidence about the sentences on a line."""
    if place := _PLACE.fullmatch(subject or ""):
        from coherlint.cli.explaining import run_explain

        batch = _batch(options | {"paths": [place["path"]]})
        return run_explain(
            batch, place["path"], Position(int(place["line"]), int(place["column"] or 0))
        )
    if subject is not None and subject not in RULES:
        if os.path.exists(subject) or is_page(Path(subject.rpartition(":")[0] or subject)):
            raise SettingsError(f"{subject}: give a page and a line's number, as in README.md:12")
        raise SettingsError(unknown("rule", subject, RULES))
    console = Console()
    console.show(
        explanation(RULES[subject], console.columns) if subject else rule_list(console.columns)
    )
    return CLEAN


@cli.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print a script that completes commands and options in a shell."""
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(cli, {}, "coherlint", "_COHERLINT_COMPLETE").source())
