"""The teacher's commands."""

from pathlib import Path

import click

from ..errors import InputError

existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(True, path_type=Path)
)
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the results.",
)
@click.option("--questions", type=existing_file, help="A Python file of private questions.")
@click.option(
    "--data", multiple=True, type=existing_file, help="A file to put beside each notebook."
)
@click.option("--canvas", metavar="CSV", type=existing_file, help="A Canvas gradebook to fill in.")
@click.option("--canvas-column", metavar="TITLE", help="The Canvas assignment to fill in.")
@click.option("--gradescope", is_flag=True, help="Also write Gradescope's results.json.")
@click.option(
    "--timeout",
    metavar="S",
    default=60.0,
    type=click.FloatRange(0.1, 86_400),
    help="Seconds for each cell. Default: 60.",
)
@click.option(
    "--memory",
    metavar="MB",
    default=2000,
    type=click.IntRange(500, 10**6),
    help="Memory for each notebook. Default: 2000.",
)
@click.option(
    "--jobs", metavar="N", type=click.IntRange(1), help="Notebooks at a time. Default: one a core."
)
@click.option(
    "--no-isolation",
    is_flag=True,
    help="Use no sandbox. Submissions can then read, change and send all that you can.",
)
def grade(
    paths: tuple[Path, ...],
    out: Path,
    questions: Path | None,
    data: tuple[Path, ...],
    canvas: Path | None,
    canvas_column: str | None,
    gradescope: bool,
    timeout: float,
    memory: int,
    jobs: int | None,
    no_isolation: bool,
) -> None:
    """For teachers: grade a class's notebooks.

    Each PATH is a notebook, a folder or a zip, such as Canvas and Moodle export. Every notebook is
    run afresh in a sandbox. DIR gets grades.csv, a feedback page for each, and index.html for you.
    """
    from ..classroom.downloads.archives import read_data
    from ..classroom.exports.canvas import CanvasGradebook
    from ..classroom.limits import MB, Limits
    from ..classroom.pipeline import Options, grade_class
    from ..classroom.question_files import all_assignments, files_holding

    if canvas_column and not canvas:
        raise InputError("--canvas-column needs the gradebook too: --canvas export.csv")
    options = Options(
        limits=Limits(timeout, max(10 * timeout, 300), memory * MB),
        jobs=jobs,
        isolated=not no_isolation,
        data=read_data(data),
        private=(*(files_holding(questions) if questions else []), *([canvas] if canvas else [])),
        canvas=CanvasGradebook.read(canvas, canvas_column) if canvas else None,
        gradescope=gradescope,
    )
    assignments = all_assignments(questions)
    try:
        report = grade_class(list(paths), out, assignments, options)
    except KeyboardInterrupt:
        click.echo("\nStopped. What was finished is kept: repeat the command to go on.", err=True)
        raise SystemExit(130) from None
    graded = sum(one.score is not None for one in report.grades)
    flagged = sum(bool(one.notes) for one in report.grades)
    click.echo(f"Graded {graded} of {len(report.grades)}. In need of a look: {flagged}.")
    for line in [*report.notices, *(f"  {path}" for path in report.files)]:
        click.echo(line)


@click.command()
@click.argument("solution", type=existing_file)
@click.option("--questions", required=True, type=existing_file, help="The file of questions.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Default: handout/NAME.ipynb beside SOLUTION, named for the assignment.",
)
@click.option("--force", is_flag=True, help="Replace an earlier hand-out.")
def handout(solution: Path, questions: Path, out: Path | None, force: bool) -> None:
    """For teachers: make the notebook to hand out.

    It has SOLUTION's text and set-up, a blank for each answer, and no checks.
    """
    from ..authoring.handout import derive_handout
    from ..authoring.refresh import read, store
    from ..classroom.question_files import private_assignment

    assignment = private_assignment(questions)
    notebook, left_out = derive_handout(read(solution), assignment)
    path = out or solution.parent / "handout" / f"{assignment.name}.ipynb"
    if path.exists() and any(map(path.samefile, (solution, questions))):
        raise InputError(f"{path} is your own file. Give the hand-out another name.")
    if path.exists() and not force and read(path) != notebook:
        raise InputError(f"{path} is there already, and differs. To replace it, pass --force.")
    path.parent.mkdir(parents=True, exist_ok=True)
    store(path, notebook)
    if left_out:
        click.echo("Left out as working. What students need goes in a cell tagged 'given':")
        click.echo("\n".join(f"  {line}" for line in left_out))
    click.echo(f"Read {path} through, and then hand it out.")


COMMANDS = [grade, handout]
