"""Find the prose files under a folder."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from coherlint.errors import CoherlintError, InputError
from coherlint.project.git import repository_root
from coherlint.project.patterns import Patterns
from coherlint.project.settings import absolute
from coherlint.readers import is_page

_NOT_DOCS = frozenset({"node_modules", "site-packages", "__pycache__"})
_HIDDEN_DOCS = frozenset({".github", ".gitlab"})

Excluded = Callable[[Path, bool], bool]


def walk(top: Path, excluded: Excluded) -> Iterator[Path | CoherlintError]:
    """Yield prose files in a stable order. Follow links only to pages of the same project."""
    project = _project_root(top)
    if not Path(os.path.realpath(top)).is_relative_to(project):
        yield InputError(f"{top}: a link that leads out of the repository; name its target instead")
        return
    pending = [(top, _inherited_ignores(absolute(top)))]
    while pending:
        folder, ignores = pending.pop()
        here = absolute(folder)
        ignores = ignores + _ignore_file(here, here / ".gitignore")
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
            below = []
            for entry in entries:
                path, is_folder = here / entry.name, entry.is_dir(follow_symlinks=False)
                wanted = _may_hold_docs(path) if is_folder else _may_read(path, project)
                if (
                    wanted
                    and not _ignored(ignores, path, is_folder)
                    and not excluded(path, is_folder)
                ):
                    if is_folder:
                        below.append((folder / entry.name, ignores))
                    else:
                        yield folder / entry.name
            pending += reversed(below)
        except OSError as error:
            yield InputError(f"{folder}: cannot be read: {error.strerror}")
        except CoherlintError as error:
            yield error


def _project_root(top: Path) -> Path:
    """The repository that shows `top`; or else the current folder, if it holds `top`."""
    seen, real = absolute(top), Path(os.path.realpath(top))
    # A link that is part of a repository came with it, and need not be the user's own.
    links = (above for above in reversed((seen, *seen.parents)) if above.is_symlink())
    roots = (repository_root(link.parent) for link in links)
    outside_git = Path.cwd() if real.is_relative_to(Path.cwd()) else real
    return next(filter(None, roots), None) or repository_root(real) or outside_git


def _may_read(path: Path, project: Path) -> bool:
    if not is_page(path) or path.name.startswith(".") or not path.is_file():
        return False
    if not path.is_symlink():
        return True
    target = path.resolve()
    if not target.is_relative_to(project) or not is_page(target):
        return False
    return ".git" not in target.relative_to(project).parts


def _may_hold_docs(folder: Path) -> bool:
    hidden = folder.name.startswith(".") and folder.name not in _HIDDEN_DOCS
    return not (hidden or folder.name in _NOT_DOCS or os.path.lexists(folder / "pyvenv.cfg"))


def _ignored(ignores: list[Patterns], path: Path, is_folder: bool) -> bool:
    verdicts = (patterns.match(path, is_folder) for patterns in reversed(ignores))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _inherited_ignores(folder: Path) -> list[Patterns]:
    """The ignore files of the repository above `folder`, unless they ignore the folder itself."""
    root = next((f for f in (folder, *folder.parents) if os.path.lexists(f / ".git")), None)
    if root is None:
        return []
    ignores = _ignore_file(root, root / ".git/info/exclude")
    for above in reversed(folder.parents):
        if above.is_relative_to(root):
            ignores += _ignore_file(above, above / ".gitignore")
    return [] if folder != root and _ignored(ignores, folder, True) else ignores


def _ignore_file(root: Path, path: Path) -> list[Patterns]:
    if not path.is_file():
        return []
    lines = path.read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines()
    return [Patterns(root, lines, lenient=True)]
