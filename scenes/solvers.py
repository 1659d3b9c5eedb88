"""Five solvers on one bowl. Render it with `manim render scenes/solvers.py`."""

from typing import Annotated

import numpy as np

import ols_core
from ols_core import roads, valley
from ols_core.arrays import Floats
from ols_core.figures import FIGURES
from olsanim.stage.kit import (
    DOWN, UP, Box, Count, Derived, Lesson, Mark, Positive, Readout, Role, Signal, Switch, Tween, Window,
    beat, count, draw, fade, hide, math, number, show, span, tint,
)  # fmt: skip
from olsanim.stage.panels.agreement import DeepZoom, nested_lines
from olsanim.stage.panels.coefficients import CoefficientSpace
from olsanim.stage.panels.data import DataPlot, y_axis
from olsanim.stage.panels.digit_table import DigitTable
from olsanim.stage.panels.factorisations import ColumnArrows, back_substitution, division
from olsanim.stage.panels.progress import run_to, so_far
from olsanim.stage.panels.warped_bowl import WarpedBowl

NAMES = "normal equations", "QR", "SVD", "gradient descent", "Nelder–Mead"
COLOURS: tuple[Role, ...] = "column", "column", "column", "fit", "rival"
FORMULAS = (
    math("column(X)^⊤ column(X) optimum(hat(β)) = column(X)^⊤ data(y), quad column(X) = [column(bold(1) quad x)]"),
    math("column(X) = column(Q) R"),
    math("column(X) = U Σ V^⊤"),
    math("fit(β) ← fit(β) - η thin ∇residual(L)(fit(β))"),
    "move the worst corner, and use no gradient",
)
NORMAL, QR, SVD, DESCENT, SIMPLEX = range(5)
MOST_ROWS = 20_000  # for solving the whole model five ways


def scores(answers: roads.Answers) -> str:
    *direct, descent, simplex = answers.digits
    direct_digits, searches = count(min(direct), "digit"), f"{descent} and {simplex}"
    return f"direct roads get at least {direct_digits} right. As set here, the searches get {searches}."


def outcome(run: ols_core.Run, work: str) -> str:
    return {
        "converged": f"It is close enough after {work}.",
        "out of steps": f"It is stopped after {work}, not yet settled.",
        "stalled": f"It stalls after {work}, short of the bottom.",
        "diverged": f"This rate is too large: it blows up after {work}.",
    }[run.outcome]


class Solvers(Lesson):
    """Five ways to find the bottom of one bowl, and how many digits each gets right."""

    title = "Five roads, one answer"
    formula = f"{math('optimum(hat(β))')} has the least loss {math('residual(L)')}, the mean squared residual"
    order = 7

    learning_rate: Annotated[Positive | None, "of gradient descent; by default about 0.6 of the limit"] = None
    steps: Annotated[Count, "the most that gradient descent and Nelder–Mead may take"] = 1000
    tolerance: Annotated[Positive | None, "where Nelder–Mead stops; by default 0.00001 of the spread of y"] = None

    def setup(self) -> None:
        data = self.data.first_predictor()
        self.space = space = CoefficientSpace.of(data)
        fit = data.fit if space.rescaling.changes_nothing else ols_core.fit(space.rescaling.apply(data.x), data.y)
        self.problem, self.best = fit.problem, fit.coefficients
        self.answers = self.solve(fit, self.learning_rate)
        self.first = self.answers.descent.path[0]
        self.rim = float(self.problem.excess(self.first)) / 0.7

        main, self.side = self.layout.body.split(0.58, 0.42)
        self.bowl = WarpedBowl(self.stage, main, self.problem, self.rim, space.axis_names, data.n)
        self.beta: Switch[Floats] = Switch(self.first)
        self.marker = self.bowl.marker(lambda: self.bowl.place(self.beta)[:2])
        rows = self.drawn.first_predictor()
        y = y_axis(rows, pad=0.2)
        self.plot = DataPlot(self.stage, self.side, rows, self.beta, rescaling=space.rescaling, y=y)
        self.lines = nested_lines(self.plot, self.answers.found, COLOURS)
        self.numbers = space.readouts(self.beta)
        self.note(f"{'' if data is self.data else f'Only {self.x_name} is used. '}{space.note}")
        stacked = self.side.width > 1.4 * self.side.height
        self.data_box, table_box = self.side.columns(1, 1, gap=36) if stacked else self.side.rows(0.63, 0.37)
        per = "" if space.rescaling.scale[0] == 1 else f" per {number(space.rescaling.scale[0], 4)}"
        self.table = DigitTable(self.stage, table_box, self.answers, NAMES, COLOURS, f"slope{per}")

    def solve(self, fit: ols_core.Fit, rate: float | None) -> roads.Answers:
        spread = float(fit.y.std())
        start = valley.hillside(fit.problem, 2 * spread**2, along=0.6)
        rate, tolerance = rate or float(f"{0.6 * fit.problem.rate_limit:.1g}"), self.tolerance or 1e-5 * spread
        return roads.five_answers(fit, start=start, rate=rate, steps=self.steps, tolerance=tolerance)

    def set_out(self, road: int, name: str, caption: str) -> None:
        """Clear the last road's marks, and announce the next."""
        self.play(hide(self.marks, self.marker), run_time=0.4)
        self.say(tint(COLOURS[road], name) + caption)
        self.show_formula(FORMULAS[road])
        self.meanwhile(self.table.lit.to(road + 1.0))

    def arrive(self, road: int, *others: Tween) -> None:
        """A road's line joins the others, and its slope goes into the table."""
        self.play(show(self.lines[road], self.table.values[road]), hide(self.plot.model), *others, run_time=0.8)

    @beat
    def one_bowl(self) -> None:
        """Every line is a point on one bowl, whose bottom is still unknown."""
        bowl, plot = self.bowl.shown(), self.plot.with_model().shown()
        bowl.from_the_side().finish()
        plot.zoom(y=span([*plot.rows.y, *plot.predict(self.first, plot.rows.x)])).finish()
        self.say("Every line is a point on this bowl. How would a computer find the bottom?")
        self.readouts(*self.numbers, Readout("loss", lambda: self.problem.loss(self.beta()), "residual"))
        self.play(draw(bowl.surface, plot.points), show(bowl.contours), show(self.marker).during(0.7, 1), run_time=1.8)
        unknown = bowl.label("?", bowl.on_surface(self.best), "optimum", toward=UP, gap=20, size=72)
        self.marks: list[Mark] = [unknown, plot.model, plot.residuals]
        for guess in (self.best + (-0.45, 0.3) @ self.problem.half_axes * self.rim**0.5, self.first):
            self.play(self.beta.to(guess), show(unknown), run_time=1.6)

    @beat
    def normal_equations(self) -> None:
        """Each derivative is zero along a track, and the two tracks cross."""
        bowl, colour = self.bowl, COLOURS[NORMAL]
        self.set_out(NORMAL, "Normal equations", ": on each track, changing one of the coefficients alone cannot help.")
        self.readouts()
        tidy = self.plot.box.to(self.data_box) & self.plot.zoom() & bowl.from_above()
        self.play(hide(bowl.surface).during(0, 0.4), tidy, show(self.table).during(0.8, 1), run_time=1.6)
        self.marks = []
        for index in (0, 1):
            marks, (one_end, other_end) = bowl.level_marks(index, colour)
            self.beta.set(one_end)
            sweep = draw(marks[0]), self.beta.to(other_end), show(marks[1:]).during(0.3, 0.8)
            self.play(*sweep, show(self.plot.model).during(0, 0.2), hide(self.plot.model).during(0.85, 1), run_time=2.2)
            self.marks += marks
        self.say("Where the tracks cross, neither change helps.")
        self.beta.set(self.answers.found[NORMAL])
        self.play(show(self.marker), draw(self.plot.model), run_time=1.0)
        self.arrive(NORMAL)

    @beat
    def qr(self) -> None:
        """Make the columns perpendicular, read off the bottom of a round bowl, and back-substitute."""
        bowl, colour, found = self.bowl, COLOURS[QR], self.answers.found[QR]
        columns = ColumnArrows(self.stage, self.data_box, bowl)
        working = back_substitution(self.stage, self.data_box, bowl)
        self.set_out(QR, "QR", " swings the columns to a right angle, and gives them length 1. The bowl becomes round.")
        swap = hide(self.plot).during(0, 0.4), show(columns).during(0.4, 0.8)
        self.play(*swap, bowl.look_at(bowl.true_to_scale), run_time=1.4)
        self.play(bowl.sheared.to(1.0), show(columns.square).during(0.9, 1), run_time=2.0)
        self.play(bowl.scaled.to(1.0), run_time=1.8)
        self.marks, name = bowl.triangle_rows(colour), bowl.name(math("Q^⊤ y"), found, "ink")
        self.play(draw(*self.marks), show(name), run_time=0.9)
        self.wait(0.6)

        self.say(f"{math('R')} undoes that. Its zero keeps one track flat: solve for the slope, then the intercept.")
        self.show_formula(math("R optimum(hat(β)) = column(Q)^⊤ data(y)"))
        undo = bowl.scaled.to(0.0) & bowl.sheared.to(0.0) & bowl.look_at(bowl.whole)
        self.play(undo, hide(name, columns).during(0, 0.2), show(working[0]).during(0.2, 0.4), run_time=2.0)
        self.beta.set(short := found - (0.35 * bowl.whole().size[0], 0))
        self.marks.append(bowl.name(f"first: slope {number(found[1])}", short, "ink", DOWN))
        self.play(show(self.marker, self.marks, working[1]), run_time=0.7)
        self.play(self.beta.to(found).during(0.3, 1), run_time=2.0)
        self.marks += [bowl.name(f"then: intercept {number(found[0])}", found, "ink"), *working]
        self.arrive(QR, show(self.marks))
        self.wait(0.7)

    @beat
    def svd(self) -> None:
        """Read y along U, divide by the singular values, and turn by V."""
        bowl, working = self.bowl, division(self.stage, self.data_box, self.bowl)
        self.set_out(SVD, "The SVD", f" turns and stretches the bowl into a round one, centred on {math('U^⊤ y')}.")
        parts = bowl.singular_parts("fit")
        names = [bowl.name(math(tag), self.best, "ink") for tag in ("U^⊤ y", "Σ^(-1) U^⊤ y", "optimum(hat(β))")]
        self.play(bowl.look_at(bowl.about_origin), bowl.reach_origin(), show(parts[:2]), run_time=1.1)
        self.play(bowl.turned.to(1.0), run_time=1.4)
        self.play(bowl.stretched.to(1.0), run_time=1.6)
        self.play(draw(parts[-1]), show(parts[2], names[0], working[0]), run_time=0.8)

        self.say("To get back, divide each part by its stretch, a singular value.")
        self.show_formula(math("Σ^(-1) U^⊤ data(y)"))
        # The view holds still, so that the division is seen at its true size, and only then catches up.
        bowl.window.set(bowl.window())
        self.play(bowl.stretched.to(0.0), hide(names[0]).during(0, 0.2), show(working[1]).during(0, 0.3), run_time=2.2)
        self.play(bowl.look_at(bowl.about_origin), show(names[1]).during(0.8, 1), run_time=1.5)
        self.say("Then turn back. Like the first two roads, it needs no guess.")
        self.show_formula(math("optimum(hat(β)) = V Σ^(-1) U^⊤ data(y)"))
        self.play(bowl.turned.to(0.0), hide(names[1]).during(0, 0.2), show(names[2]).during(0.8, 1), run_time=2.0)
        self.beta.set(self.answers.found[SVD])
        self.play(bowl.look_at(bowl.round_arrow()), show(working[2]), run_time=1.2)
        self.arrive(SVD)
        self.marks = [*parts, names[2], *working]

    @beat
    def descent(self) -> None:
        """Gradient descent walks down from a guess."""
        bowl, run, step = self.bowl, self.answers.descent, Signal(0.0)
        rate = f"{math('η')} = {number(self.answers.rate)}"
        self.set_out(DESCENT, "Gradient descent", f" walks downhill from a guess, at rate {rate}.")
        self.beta.set(lambda: run.at(step()))
        slope = Readout("slope", lambda: self.beta()[1], "fit", self.numbers[1].like, digits=7)
        self.readouts(Readout("step", lambda: f"{int(step()):,}", like=f"{run.steps:,}"), slope)
        self.play(bowl.look_at(bowl.whole), bowl.cut_at(self.rim), show(self.plot), run_time=1.0)
        walked = Derived(lambda: so_far(run.path, step()))
        self.marks = [*bowl.trail(walked), *bowl.trail(walked, lifted=True)]
        walker = fade(0.6, bowl.surface) & show(self.marker, self.plot.model, self.marks)
        self.play(bowl.turn(24, 50), walker.during(0.4, 1), run_time=1.3)
        self.play(run_to(step, run.steps), run_time=3.8)
        self.say(outcome(run, count(run.steps, "step")))
        self.arrive(DESCENT)

    @beat
    def nelder_mead(self) -> None:
        """A triangle of guesses, scipy's own, tumbles down without a gradient."""
        bowl, run, step = self.bowl, self.answers.simplex, Signal(0.0)
        self.set_out(SIMPLEX, "Nelder–Mead", " tries three lines, and flips the worst corner over the other two.")
        moves = ["", *map(roads.simplex_move, run.simplices, run.simplices[1:])]
        move = Readout("move", lambda: moves[int(np.ceil(step()))], "rival", like="stretch")
        self.readouts(move, Readout("step", lambda: f"{int(np.ceil(step())):,}", like=f"{run.steps:,}"))
        (self.marks, corners), flip = bowl.simplex(run.simplices, step, "rival"), bowl.flip(run.simplices, step)
        trials = self.plot.prediction(lambda: corners()[:3], "rival", width=3)
        close_up = bowl.look_at(Window.around(run.simplices[:3], pad=0.3)).during(0.4, 1)
        overhead = hide(bowl.surface).during(0, 0.4), bowl.from_above().during(0, 0.7)
        self.play(*overhead, close_up, show(self.marks, trials, flip).during(0.7, 1), run_time=1.7)
        for reached in (1, 2):
            self.play(step.to(min(reached - 1e-3, run.steps)).during(0.35, 1), run_time=1.8)
        self.say("It stretches while that pays, and shrinks when it does not.")
        seen = bowl.look_at(Window.around(np.vstack([self.best, *run.simplices]), pad=0.12)) & hide(flip)
        self.play(seen.during(0, 0.25), step.through(*np.minimum(np.arange(2.0, 10), run.steps)), run_time=3.2)
        self.play(run_to(step, run.steps), run_time=1.6)
        self.say(outcome(run, f"{count(run.steps, 'step')} and {run.evaluations:,} trial lines"))
        self.arrive(SIMPLEX, hide(trials))

    @beat
    def zoom_in(self) -> None:
        """The five lines coincide, until a zoom by powers of ten parts the iterative ones."""
        self.zoom = zoom = DeepZoom(self.bowl, self.plot, self.answers.found, COLOURS)
        self.say("The five lines look like one. Are they?" if zoom.coincide else "Not every road has arrived.")
        self.show_formula(self.formula)
        most = f"×{10**zoom.depth:,}"
        self.readouts(Readout("zoom", lambda: f"×{10 ** int(zoom.power() + 0.02):,}", like=most))
        pull_back = hide(self.marks) & self.bowl.look_at(zoom.whole)
        self.play(pull_back, show(zoom.dots, zoom.frames).during(0.4, 1), run_time=1.4)
        self.meanwhile(hide(zoom.axes), run_time=1.2)
        self.play(zoom.dive(), self.table.figures.to(zoom.depth + 4.0), run_time=1 + 0.7 * min(zoom.depth, 6))
        strays = " and ".join(tint(COLOURS[road], NAMES[road]) for road in zoom.apart)
        verdict = f"{strays} {'parts' if len(zoom.apart) == 1 else 'part'} from the rest"
        self.say(f"Magnified {most}, {verdict if strays else 'all five still agree'}.")
        rest = {(): "all five", (DESCENT, SIMPLEX): "the direct three"}.get(tuple(zoom.apart), "the rest")
        self.marks = [*zoom.labels(NAMES, rest), *zoom.scale_bars(self.y_name)]
        self.play(show(self.marks), hide(zoom.frames), run_time=0.8)

    @beat
    def scorecard(self) -> None:
        """Correct digits and cost, and the one bowl that makes all five agree."""
        bowl, table, body = self.bowl, self.table, self.layout.body
        share = 0.37 if self.layout.is_wide else 0.29
        bowl_box, table_box = body.columns(share, 1 - share) if body.width > 1300 else body.rows(0.56, 0.44)
        spare = max(0, bowl_box.width - 1.6 * bowl_box.height) / 2
        self.say(f"The {scores(self.answers)}")
        self.readouts()
        self.play(hide(self.plot, self.marks), run_time=0.5)
        spread = table.box.to(table_box) & table.rows.to(6.0) & table.lit.to(6.0)
        # The bowl shrinks before it moves across, and so never meets the table.
        bowl_box = bowl_box.trim(left=spare, right=spare)
        aside = bowl.box.through(bowl.box().within(bowl_box._replace(left=body.left)), bowl_box)
        self.play(self.zoom.climb(), aside.during(0, 0.55), spread.during(0.45, 1), run_time=2.0)
        filled = table.figures.to(float(FIGURES)) & show(table.names[-1], table.values[-1], bowl.axes)
        self.play(filled, hide(self.zoom.dots).during(0, 0.3), bowl.from_the_side(), run_time=1.2)
        self.play(table.judged.to(1.0), show(table.scores), draw(bowl.surface), run_time=1.8)
        self.say("All five aim at one point: the bowl curves up every way, so it has one bottom.")
        goal = bowl.label("best", lambda: bowl.on_surface(self.best), "optimum", toward=UP, gap=22)
        self.play(show(bowl.optimum, goal).during(0, 0.2), self.flourish(bowl.turn(38, 32)), run_time=4.0)
        if len(self.data.x_names) > 1:
            self.score_every_predictor(table_box)
        else:
            self.say("The normal equations are cheap, but fail before QR and the SVD when columns nearly agree.")

    def score_every_predictor(self, box: Box) -> None:
        """The pictures have room for one slope, but the table can measure the whole model."""
        rows = self.data.sample(MOST_ROWS)
        answers = self.solve(rows.fit, None)
        whole = DigitTable(self.stage, box, answers, NAMES, COLOURS, "first slope").complete()
        self.say(f"With every predictor, the {scores(answers)}")
        sampled = f", on {rows.n:,} rows" * (rows.n < self.data.n)
        self.note(f"The table now fits all {len(rows.x_names)} predictors in their own units{sampled}.")
        swap = hide(self.table).during(0, 0.2), show(whole).during(0.2, 0.4)
        self.play(*swap, whole.judged.to(1.0).during(0.4, 1), run_time=2.4)
