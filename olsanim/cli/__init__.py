"""The `olsanim` command. Nothing here imports Manim until the options and the data have passed."""

import signal
from typing import Any

import click

from olsanim.cli.build import build
from olsanim.cli.fit import fit
from olsanim.cli.listing import list_lessons
from olsanim.cli.render import render, sheet
from olsanim.errors import UserError


class Commands(click.Group):
    """Turns each of a user's mistakes into a line or two on standard error."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            command = (error.ctx or ctx).command_path
            brief = click.ClickException(f"{' '.join(error.format_message().split())}\nSee {command} --help.")
            raise brief from error
        except (UserError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="olsanim")
def olsanim() -> None:
    """Turn a table into a captioned, mathematically exact animation of least squares."""


for command in (render, sheet, list_lessons, fit, build):
    olsanim.add_command(command)


def main() -> None:
    # As an exception, termination unwinds through the code that removes half-written files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    olsanim()
