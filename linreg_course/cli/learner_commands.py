"""The learner's commands."""

from pathlib import Path

import click

from ..learner import workspace

folder_argument = click.argument(
    "folder", metavar="[DIR]", default="my-course", type=click.Path(file_okay=False, path_type=Path)
)


@click.command()
@folder_argument
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8888, or a free one near it.")
@click.option("--copy-only", is_flag=True, help="Start no server, as on a JupyterHub.")
def start(folder: Path, no_browser: bool, port: int | None, copy_only: bool) -> None:
    """Open the course in JupyterLab.

    Copies what DIR (default: my-course) lacks of the course. Never overwrites a file.
    """
    from ..learner import lab

    if port:
        lab.require_free(port)
    copied = workspace.fill(folder)
    news = f"Copied {len(copied)} file{'s' * (len(copied) != 1)}. " if copied else ""
    click.echo(f"{news}Your work is in {folder.resolve()}")
    for message in workspace.damage(folder):
        click.echo(message, err=True)
    if not copy_only:
        click.echo("Keep this window open while you work. To stop, save and press Ctrl+C twice.")
        lab.serve(folder, port, browser=not no_browser)


@click.command()
@folder_argument
def progress(folder: Path) -> None:
    """Show your points by lesson.

    Reads the checks in the saved exercises of DIR (default: my-course).
    """
    from ..learner import progress

    workspace.require(folder)
    rows = list(progress.progress(folder))
    earned = sum(row.points or 0 for row in rows)
    total = progress.Progress("Total", earned, sum(row.max_points for row in rows))
    width = max(len(row.lesson) for row in rows)
    for row in [*rows, total]:
        points = "?" if row.points is None else row.points
        done = "  done" if row.points == row.max_points else ""
        click.echo(f"{row.lesson:<{width}}  {points:>3} / {row.max_points}{done}")
    for row in rows:
        if row.problem:
            click.echo(row.problem, err=True)


@click.command()
@click.argument("lesson")
@folder_argument
def reset(lesson: str, folder: Path) -> None:
    """Get a fresh copy of a lesson, keeping yours beside it.

    LESSON is a number, such as 02, for the lesson with its exercises and solutions, or one
    notebook, such as exercises/02.
    """
    workspace.require(folder)
    for name in workspace.notebooks_named(lesson):
        kept = workspace.reset(name, folder)
        click.echo(
            f"{name.as_posix()} is as new." + (f" Yours is now {kept.name}." if kept else "")
        )


COMMANDS = [start, progress, reset]
