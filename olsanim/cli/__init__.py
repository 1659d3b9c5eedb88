"""The `olsanim` command. Nothing here imports Manim until the options and the data have passed."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from olsanim.cli.build import build
from olsanim.cli.fit import fit
from olsanim.cli.listing import list_lessons
from olsanim.cli.render import render, sheet
from olsanim.cli.script import script
from olsanim.errors import UserError
from olsanim.output.files import unwinding_on_termination


@contextmanager
def _mistakes_in_brief(context: click.Context) -> Iterator[None]:
    """Turn each of a user's mistakes into a line or two on standard error."""
    try:
        yield
    except (click.exceptions.NoArgsIsHelpError, BrokenPipeError):
        raise
    except click.UsageError as error:
        command = (error.ctx or context).command_path
        brief = click.ClickException(f"{' '.join(error.format_message().split())}\nSee {command} --help.")
        raise brief from error
    except (UserError, OSError) as error:
        raise click.ClickException(str(error)) from error


class Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _mistakes_in_brief(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _mistakes_in_brief(ctx):
            return super().invoke(ctx)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="olsanim")
def olsanim() -> None:
    """Turn a table into a captioned, mathematically exact animation of least squares."""


for command in (render, sheet, script, list_lessons, fit, build):
    olsanim.add_command(command)


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # It was closed. This also takes its descriptor, which would otherwise go to the film.
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe a code page that has no Greek letters.
            stream.reconfigure(
                encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace"
            )


def main() -> None:
    _prepare_streams()
    with unwinding_on_termination():
        # Click would expand *, ? and %NAME% on Windows, even in quotes, where they are marks and names.
        olsanim(windows_expand_args=False)
