"""The parts of the benchmark that render, each printing one table. Every run starts in an empty folder."""

import json
import random
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks import fidelity
from benchmarks.measure import COST_COLUMNS, Cost, apart, megabytes, python, row, start_table
from olsanim.rendering.formats import FORMATS
from olsanim.rendering.sizes import LOOP

CHECKOUT = Path(__file__).resolve().parents[1]
PEERS = CHECKOUT / "benchmarks" / "peers"
PEER_FRAMES = 120
OLSANIM = ("-m", "olsanim")
MANIM = ("-m", "manim", "render", "--silent")


@dataclass
class Bench:
    """`lessons` are all timed; the first is also the one for interfaces, formats, rows and the GIF."""

    lessons: Sequence[str]
    scratch: Path

    def __post_init__(self) -> None:
        self._numbers = count()

    def run(self, *arguments: str | Path) -> tuple[Cost, Path]:
        folder = self.new_folder()
        return python(*arguments, folder=folder), folder

    def new_folder(self) -> Path:
        folder = self.scratch / str(next(self._numbers))
        folder.mkdir()
        return folder

    @cached_property
    def matplotlib(self) -> Cost | None:
        return self.run(PEERS / "matplotlib_descent.py", "out.mp4")[0] if shutil.which("ffmpeg") else None

    def speed(self, frames: int, cost: Cost) -> list[str]:
        """Frames a second, that as a multiple of matplotlib's, and the cost."""
        rate = frames / cost.seconds
        ratio = f"{rate * self.matplotlib.seconds / PEER_FRAMES:.1f}" if self.matplotlib else "n/a"
        return [f"{rate:.1f}", ratio, *cost.cells]


SPEED_COLUMNS = ("frames/s", "× matplotlib", *COST_COLUMNS)


def _manifest(folder: Path) -> Any:
    return json.loads(next(folder.rglob("*.json")).read_bytes())


def peers(bench: Bench) -> None:
    start_table(f"Peers: {PEER_FRAMES} frames at 1080p60", ("peer", *SPEED_COLUMNS))
    if bench.matplotlib:
        row("matplotlib, 3D", *bench.speed(PEER_FRAMES, bench.matplotlib))
    for scene, name in (("Flat", "plain Manim, 2D"), ("Bowl", "plain Manim, 3D")):
        cost, _ = bench.run(*MANIM, "--disable_caching", PEERS / "plain_manim.py", scene)
        row(name, *bench.speed(PEER_FRAMES, cost))


def lessons(bench: Bench) -> None:
    columns = ("lesson", "length, s", "moving frames", *SPEED_COLUMNS, "MB a minute", "PSNR", "RGB PSNR")
    start_table("Lessons: MP4 at 1080p60", columns)
    for lesson in bench.lessons:
        cost, folder = bench.run(*OLSANIM, "render", lesson, "-o", "out.mp4")
        film, manifest = folder / "out.mp4", _manifest(folder)
        length = manifest["frames"] / manifest["frame_rate"]
        row(
            lesson,
            f"{length:.0f}",
            f"{manifest['moving_frames'] / manifest['frames']:.0%}",
            *bench.speed(manifest["frames"], cost),
            f"{megabytes(film) * 60 / length:.1f}",
            *(f"{decibels:.1f}" for decibels in apart(fidelity.film_psnr, lesson, film)),
        )


def interfaces(bench: Bench) -> None:
    lesson = bench.lessons[0]
    start_table(f"Interfaces: {lesson} at 1080p60", ("interface", *SPEED_COLUMNS))
    for name, arguments in {
        "manim render": (*MANIM, str(CHECKOUT / "scenes" / f"{lesson}.py")),
        "olsanim render": (*OLSANIM, "render", lesson),
        "Python": ("-c", "import sys, olsanim; olsanim.render(sys.argv[1])", lesson),
    }.items():
        cost, folder = bench.run(*arguments)
        row(name, *bench.speed(_manifest(folder)["frames"], cost))


def formats(bench: Bench) -> None:
    lesson = bench.lessons[0]
    start_table(f"Formats and previews: {lesson}", ("command", *COST_COLUMNS, "MB"))

    def time(command: str, *options: str) -> Path:
        cost, folder = bench.run(*OLSANIM, command, lesson, *options)
        row(f"`{command} {' '.join(options)}`", *cost.cells, f"{megabytes(folder / options[-1]):.2f}")
        return folder

    time("sheet", "-o", "out.png")
    last_beat = _manifest(time("render", "-q", "l", "-o", "out.mp4"))["beats"][-1]["name"]
    time("render", "--beat", last_beat, "-o", "out.gif")
    for suffix in FORMATS:
        time("render", "-o", f"out{suffix}")


def rows(bench: Bench) -> None:
    lesson = bench.lessons[0]
    start_table(f"Rows: {lesson} at 1080p60, from a CSV file", ("rows", *SPEED_COLUMNS))
    draw = random.Random(0)
    for size in (1_000, 1_000_000):
        table = bench.new_folder() / "table.csv"
        with table.open("w") as file:
            file.write("x,y\n")
            xs = (draw.uniform(0, 10) for _ in range(size))
            file.writelines(f"{x:.5f},{draw.gauss(7 + 2.5 * x, 2.5):.5f}\n" for x in xs)
        cost, folder = bench.run(*OLSANIM, "render", lesson, table, "-x", "x", "-y", "y")
        row(f"{size:,}", *bench.speed(_manifest(folder)["frames"], cost))


def gif(bench: Bench) -> None:
    lesson, size, folder = bench.lessons[0], LOOP.sizes(None, "16:9")[0], bench.new_folder()
    title = f"GIF: the same frames of {lesson}, {size.width} px at {size.rate} frames/s"
    start_table(title, ("writer", "MB", "share of Manim's bytes", "RGB PSNR"))
    raw, ours = folder / "raw.mov", folder / "ours.gif"
    apart(fidelity.write_raw_and_gif, lesson, raw, ours, size.width, size.height, size.rate)
    flags = ("--format", "gif", "-r", f"{size.width},{size.height}", "--fps", str(size.rate))
    python(*MANIM, "--disable_caching", *flags, PEERS / "manim_gif.py", folder=folder)
    theirs = next((folder / "media").rglob("*.gif"))
    for name, path in (("olsanim", ours), ("Manim", theirs)):
        share = megabytes(path) / megabytes(theirs)
        row(
            name,
            f"{megabytes(path):.1f}",
            f"{share:.0%}",
            f"{apart(fidelity.gif_psnr, path, raw, size.rate):.1f}",
        )
