"""The ``linreg-course`` command. Each subcommand imports what it needs only when it runs."""

from typing import Any

import click

from ..errors import InputError
from . import author_commands, learner_commands, teacher_commands


class Commands(click.Group):
    """Reports a user's mistake, or a file that cannot be used, without a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.filename is None:
                raise
            raise click.ClickException(
                f"Cannot use {error.filename}: {error.strerror}. "
                "Check the path, or choose a folder that you can write to."
            ) from error

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


COMMANDS = [*learner_commands.COMMANDS, *teacher_commands.COMMANDS, *author_commands.COMMANDS]


@click.group(cls=Commands, commands=COMMANDS)
@click.version_option(package_name="linreg-course")
def main() -> None:
    """A course on linear regression. Begin with: linreg-course start"""
