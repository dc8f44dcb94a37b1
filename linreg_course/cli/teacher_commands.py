"""The teacher's commands."""

import sys
from pathlib import Path

import click

from ..errors import InputError

existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
LAYOUTS = ("canvas", "moodle", "blackboard", "brightspace", "gradescope", "files", "folders", "one")


def _say(line: str) -> None:
    """A name may have letters that the terminal's encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(line.encode(encoding, errors="replace").decode(encoding))


def _say_left_out(left_out: list[str]) -> None:
    if left_out:
        _say("Left out, as it may tell. What students need goes in a cell tagged 'given':")
        _say("\n".join(f"  {line}" for line in left_out))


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
@click.option(
    "--assignment",
    "chosen",
    metavar="NAME",
    multiple=True,
    help="Only this assignment scores. Repeat it to add several up.",
)
@click.option("--questions", type=existing_file, help="A Python file of private questions.")
@click.option(
    "--data", multiple=True, type=existing_file, help="A file to put beside each notebook."
)
@click.option("--canvas", metavar="CSV", type=existing_file, help="A Canvas gradebook to fill in.")
@click.option("--canvas-column", metavar="TITLE", help="The Canvas assignment to fill in.")
@click.option("--moodle", metavar="CSV", type=existing_file, help="A Moodle worksheet to fill in.")
@click.option(
    "--layout", type=click.Choice(LAYOUTS), help="Whose each file is, if that is unclear."
)
@click.option("--gradescope", is_flag=True, help="Also write Gradescope's results.json.")
@click.option(
    "--timeout",
    metavar="S",
    type=click.FloatRange(0.1, 86_400),
    help="Seconds for each cell. Default: 60, or 30 on Gradescope.",
)
@click.option(
    "--memory",
    metavar="MB",
    type=click.IntRange(500, 10**6),
    help="Memory for each notebook. Default: 2000, or 550 on Gradescope.",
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
    chosen: tuple[str, ...],
    questions: Path | None,
    data: tuple[Path, ...],
    canvas: Path | None,
    canvas_column: str | None,
    moodle: Path | None,
    layout: str | None,
    gradescope: bool,
    timeout: float | None,
    memory: int | None,
    jobs: int | None,
    no_isolation: bool,
) -> None:
    """For teachers: grade a class's notebooks.

    Each PATH is a notebook, a folder or a zip, such as Canvas and Moodle export. Every notebook is
    run afresh in a sandbox. DIR gets grades.csv, a feedback page for each student, and index.html
    for you. To give or change a mark, edit DIR/marks.csv and grade again.
    """
    from ..classroom.assigning.own_cases import ClassAssignment
    from ..classroom.downloads.archives import read_data
    from ..classroom.exports.canvas import CanvasGradebook
    from ..classroom.exports.gradebook import Gradebook
    from ..classroom.exports.gradescope import nothing_graded
    from ..classroom.exports.moodle import MoodleWorksheet
    from ..classroom.limits import chosen_limits
    from ..classroom.output import OutputFolder
    from ..classroom.pipeline import Options, grade_class
    from ..classroom.question_files import all_assignments, files_holding

    # Gradescope's container holds one student's files, in /autograder/submission.
    on_gradescope = gradescope and [path.resolve().name for path in paths] == ["submission"]
    if on_gradescope:
        stopped = nothing_graded("The grader stopped early. Please tell your teacher.")
        OutputFolder(out).write("results.json", stopped)
    if canvas_column and not canvas:
        raise InputError("--canvas-column needs the gradebook too: --canvas export.csv")
    if canvas and moodle:
        raise InputError("Pass --canvas or --moodle, not both.")
    gradebook: Gradebook | None = None
    if canvas:
        gradebook = CanvasGradebook(canvas, canvas_column)
    elif moodle:
        gradebook = MoodleWorksheet(moodle)
    assignments = all_assignments(questions)
    private = [name for name, assignment in assignments.items() if assignment.private]
    hidden = [*(files_holding(questions) if questions else []), *filter(None, [canvas, moodle])]
    for study in (one.study for one in assignments.values() if isinstance(one, ClassAssignment)):
        hidden += [*files_holding(study.source), study.solution]
        if on_gradescope:
            raise InputError(
                "In Gradescope's autograder any submission could read the whole class's answers. "
                "Export the submissions, and grade them yourself."
            )
    options = Options(
        limits=chosen_limits(timeout, memory, on_gradescope),
        jobs=jobs,
        isolated=not no_isolation,
        data=read_data(data),
        private=tuple(hidden),
        chosen=tuple(dict.fromkeys([*private, *chosen])),
        layout=layout or ("one" if on_gradescope else None),
        gradebook=gradebook,
        gradescope=gradescope,
    )
    try:
        report = grade_class(list(paths), out, assignments, options)
    except KeyboardInterrupt:
        click.echo("\nStopped. What was finished is kept: repeat the command to go on.", err=True)
        raise SystemExit(130) from None
    graded = sum(bool(one.counted) or one.score is not None for one in report.results)
    flagged = sum(bool(one.notes) for one in report.results)
    _say(f"Graded {graded} of {len(report.results)}. In need of a look: {flagged}.")
    for line in [*report.notices, *(f"  {path}" for path in report.files)]:
        _say(line)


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

    It has SOLUTION's prompts and set-up, and for each answer a blank and a check of its form.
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
    _say_left_out(left_out)
    _say(f"Read {path} through, and then hand it out.")


@click.command()
@click.argument("name")
@click.option(
    "--roster",
    metavar="CSV",
    required=True,
    type=existing_file,
    help="A Canvas gradebook, a Moodle worksheet, or a table with a column 'id'.",
)
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for this assignment.",
)
@click.option("--site", metavar="URL", help="Your course's site, from which Colab installs it.")
def assign(name: str, roster: Path, out: Path, site: str | None) -> None:
    """For teachers: give each student their own data.

    NAME is slopes, terms, assumptions or choice, or the Python file of your own study. DIR gets
    handout.zip for the class, and questions.py, which you keep private and pass to grade. To add
    students, run this again: the others keep their data.
    """
    from ..classroom.assigning.assign import assign

    done = assign(name, roster, out, site)
    _say_left_out(done.left_out)
    _say(f"Students with data: {done.students}, of whom {done.new} are new.")
    _say(f"Hand out {done.handout}. Keep {done.private} private, and keep a copy of it.")


COMMANDS = [assign, grade, handout]
