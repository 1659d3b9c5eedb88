"""Five solvers on one bowl. Render it with `manim render scenes/solvers.py`."""

from typing import Annotated

import numpy as np

import ols_core
from ols_core import roads, valley
from ols_core.arrays import Floats
from olsanim.stage.kit import (
    DOWN, UP, Box, Count, Derived, Lesson, Mark, Positive, Readout, Role, Signal, Switch, Tween, Window,
    beat, count, draw, hide, math, number, show, span, tint,
)  # fmt: skip
from olsanim.stage.panels.agreement import DeepZoom, striped_lines
from olsanim.stage.panels.coefficients import CoefficientSpace
from olsanim.stage.panels.data import DataPlot, y_axis
from olsanim.stage.panels.digit_table import FIGURES, DigitTable, Entry
from olsanim.stage.panels.progress import run_to, so_far
from olsanim.stage.panels.warped_bowl import WarpedBowl

NAMES = "normal equations", "QR", "SVD", "gradient descent", "Nelder–Mead"
COLOURS: tuple[Role, ...] = "residual", "column", "ink", "fit", "rival"
FORMULAS = (
    "X^⊤ X optimum(hat(β)) = X^⊤ data(y)",
    "X = column(Q) R",
    "X = U Σ V^⊤",
    "fit(β) ← fit(β) - η thin ∇residual(L)(fit(β))",
    'rival(β)_"worst" ← 2 thin "midpoint" - rival(β)_"worst"',
)  # fmt: skip
NORMAL, QR, SVD, DESCENT, SIMPLEX = range(5)
MOST_ROWS = 20_000  # for solving the whole model five ways


def entries(answers: roads.Answers) -> list[Entry]:
    costs = ["1 solve", "1 factorisation", "1 factorisation"]
    costs += [count(answers.descent.steps, "gradient"), count(answers.simplex.evaluations, "trial")]
    return [
        *map(Entry, NAMES, COLOURS, answers.found[:, 1], answers.digits, costs),
        Entry("best", "optimum", answers.exact),
    ]


def scores(answers: roads.Answers) -> str:
    digits = answers.digits.astype(int)
    direct, searches = count(digits[:DESCENT].min(), "digit"), f"{digits[DESCENT]} and {digits[SIMPLEX]}"
    return f"direct roads get at least {direct} right. The searches get {searches}."


class Solvers(Lesson):
    """Five ways to find the bottom of one bowl, and how many digits each gets right."""

    title = "Five roads, one answer"
    formula = math('optimum(hat(β)) = "argmin" thin residual(L)(fit(β))')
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
        self.colour, self.arrived = Signal[Role]("fit"), Signal(0.0)
        self.marker = self.bowl.marker(lambda: self.bowl.place(self.beta)[:2], self.colour)
        rows = self.drawn.first_predictor()
        y = y_axis(rows, pad=0.2)
        self.plot = DataPlot(self.stage, self.side, rows, self.beta, rescaling=space.rescaling, colour=self.colour, y=y)
        self.lines = striped_lines(self.plot, self.answers.found, COLOURS, self.arrived)
        self.numbers = space.readouts(self.beta)
        self.note(f"{'' if data is self.data else f'Only {self.x_name} is used. '}{space.note}")
        stacked = self.side.width > 1.4 * self.side.height
        self.data_box, table_box = self.side.columns(1, 1, gap=36) if stacked else self.side.rows(0.63, 0.37)
        self.table = DigitTable(self.stage, table_box, entries(self.answers), "slope", self.answers.place)

    def solve(self, fit: ols_core.Fit, rate: float | None) -> roads.Answers:
        spread = float(fit.y.std())
        start = valley.hillside(fit.problem, 2 * spread**2, along=0.6)
        rate, tolerance = rate or float(f"{0.6 * fit.problem.rate_limit:.1g}"), self.tolerance or 1e-5 * spread
        return roads.five_answers(fit, start=start, rate=rate, steps=self.steps, tolerance=tolerance)

    def set_out(self, road: int, name: str, caption: str) -> None:
        """Clear the last road's marks, and announce the next."""
        self.play(hide(self.marks, self.marker), run_time=0.4)
        self.say(tint(COLOURS[road], name) + caption)
        self.show_formula(math(FORMULAS[road]))
        self.meanwhile(self.table.lit.to(road + 1.0))
        self.colour.set(COLOURS[road])

    def arrive(self, road: int, *others: Tween) -> None:
        """A road's line joins the others, and its slope goes into the table."""
        joined = show(self.lines[road], self.table.values[road]) & self.arrived.to(road + 1.0)
        self.play(joined, hide(self.plot.model), *others, run_time=0.9)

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
        """Each derivative is zero along a line, and the two lines cross."""
        bowl, colour = self.bowl, COLOURS[NORMAL]
        self.set_out(NORMAL, "Normal equations", ": along each of two lines, the bowl is level one way.")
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
        self.say("Where they cross, it is level both ways.")
        self.beta.set(self.answers.found[NORMAL])
        self.play(show(self.marker), draw(self.plot.model), run_time=1.0)
        self.arrive(NORMAL)

    @beat
    def qr(self) -> None:
        """Square up the columns, read off the bottom of a round bowl, and back-substitute."""
        bowl, colour, found = self.bowl, COLOURS[QR], self.answers.found[QR]
        grid = bowl.grid()
        self.set_out(QR, "QR", f" squares up the columns. The bowl becomes round, centred on {math('Q^⊤ y')}.")
        self.play(show(grid), bowl.look_at(bowl.true_to_scale), run_time=1.1)
        self.play(bowl.sheared.to(1.0), run_time=1.5)
        self.play(bowl.scaled.to(1.0), run_time=1.8)
        level, upright = (bowl.rule(along, colour) for along in np.linalg.inv(bowl.factors.triangle).T)
        name = bowl.label(math("Q^⊤ y"), lambda: bowl.place(found), colour, toward=(1, -1), gap=20, size=40)
        self.play(draw(level, upright), show(name), run_time=1.0)
        self.wait(0.7)

        self.say("Undo that, and one line stays flat. It gives the slope; the other then gives the intercept.")
        self.show_formula(math("R optimum(hat(β)) = column(Q)^⊤ data(y)"))
        undo = bowl.scaled.to(0.0) & bowl.sheared.to(0.0) & bowl.look_at(bowl.whole)
        self.play(undo, hide(name).during(0, 0.2), run_time=2.0)
        self.beta.set(short := found - (0.35 * bowl.whole().size[0], 0))
        slope = bowl.label(f"slope {number(found[1])}", bowl.on_floor(short), colour, toward=DOWN, gap=26, size=36)
        self.play(show(self.marker, self.plot.model, slope), hide(grid), run_time=0.7)
        self.play(self.beta.to(found), run_time=1.7)
        at = bowl.on_floor(found)
        intercept = bowl.label(f"intercept {number(found[0])}", at, colour, toward=(1, -1), gap=26, size=36)
        self.arrive(QR, show(intercept))
        self.marks = [level, upright, slope, intercept]

    @beat
    def svd(self) -> None:
        """From the round bowl: turn, divide by the singular values, and turn."""
        bowl, colour = self.bowl, COLOURS[SVD]
        self.set_out(SVD, "The SVD", " starts from the round bowl, and takes three moves. First it turns.")
        # Contours near the origin's scale. A power of four keeps their number the same.
        rim = self.rim * 4.0 ** float(np.round(np.log2(self.problem.excess((0, 0)) / self.rim / 3 + 1e-4) / 2))
        round_again = bowl.sheared.to(1.0) & bowl.scaled.to(1.0) & bowl.cut_at(rim)
        self.play(round_again, bowl.look_at(bowl.about_origin), run_time=1.6)
        parts = bowl.singular_parts(colour)
        steps = "Q^⊤ y", "U^⊤ y", "Σ^(-1) U^⊤ y", "V Σ^(-1) U^⊤ y"
        origin, tip, tags = np.zeros(3), lambda: bowl.place(self.best), (*steps[:3], "hat(β)")
        names = [bowl.label(math(tag), tip, colour, away_from=origin, gap=26, size=40) for tag in tags]
        self.play(show(parts[:-1], names[0]), draw(parts[-1]), run_time=0.8)
        first, second = (number(value) for value in bowl.factors.singular_values)
        captions = "", f"It divides by the singular values, {first} and {second}.", "Then it turns again."
        for stage, caption in enumerate(captions, 1):
            if caption:
                self.say(caption)
            self.show_formula(math(f"{'optimum(hat(β)) = ' * (stage == 3)}{steps[stage][:-1]}data(y)"))
            swap = hide(names[stage - 1]).during(0, 0.2), show(names[stage]).during(0.8, 1)
            self.play(bowl.unwound.to(float(stage)), *swap, run_time=(1.7, 2.4, 2.0)[stage - 1])
        for signal in (bowl.sheared, bowl.scaled, bowl.unwound):
            signal.set(0.0)
        self.say("Turn, divide, turn: like the first two roads, it needs no guess and no search.")
        self.beta.set(self.answers.found[SVD])
        self.play(bowl.look_at(bowl.round_arrow()), run_time=2.0)
        self.arrive(SVD, show(self.marker))
        self.marks = [*parts, names[-1]]

    def outcome(self, run: ols_core.Run) -> str:
        after = f"after {count(run.steps, 'step')}"
        return {
            "converged": f"It stops {after}, once it is close enough.",
            "out of steps": f"It uses up its {count(run.steps, 'step')}, and is still moving.",
            "stalled": f"It stalls {after}, short of the bottom.",
            "diverged": f"This rate is too large: it blows up {after}.",
        }[run.outcome]

    @beat
    def descent(self) -> None:
        """Gradient descent walks down from a guess."""
        bowl, run, step = self.bowl, self.answers.descent, Signal(0.0)
        self.set_out(
            DESCENT,
            "Gradient descent",
            f" starts from a guess, and walks downhill at rate {number(self.answers.rate)}.",
        )
        self.beta.set(lambda: run.at(step()))
        self.readouts(Readout("step", lambda: f"{int(step()):,}", like=f"{run.steps:,}"), *self.numbers)
        self.play(bowl.look_at(bowl.whole), bowl.cut_at(self.rim), run_time=1.2)
        walked = Derived(lambda: so_far(run.path, step()))
        self.marks = [*bowl.trail(walked), *bowl.trail(walked, lifted=True)]
        walker = show(bowl.surface, self.marker, self.plot.model, self.marks)
        self.play(bowl.from_the_side(), walker.during(0.4, 1), run_time=1.3)
        self.play(run_to(step, run.steps), run_time=3.8)
        self.say(self.outcome(run))
        self.arrive(DESCENT)

    @beat
    def nelder_mead(self) -> None:
        """A triangle of guesses, scipy's own, tumbles down without a gradient."""
        bowl, run, step = self.bowl, self.answers.simplex, Signal(0.0)
        self.set_out(SIMPLEX, "Nelder–Mead", " tries three lines, and keeps flipping the worst over the other two.")
        self.readouts(Readout("step", lambda: f"{int(step()):,}", like=f"{run.steps:,}"))
        self.marks, corners = bowl.simplex(run.simplices, step, COLOURS[SIMPLEX])
        trials = self.plot.prediction(lambda: corners()[:3], COLOURS[SIMPLEX], width=3)
        seen = Window.around(np.vstack([self.best, *run.simplices]), pad=0.12)
        overhead = hide(bowl.surface).during(0, 0.4), bowl.from_above().during(0, 0.7)
        self.play(*overhead, bowl.look_at(seen).during(0.4, 1), show(self.marks, trials).during(0.7, 1), run_time=1.8)
        slow = min(11, run.steps)
        self.play(step.through(*np.arange(min(slow, 1.0), slow + 1)), run_time=5.0)
        self.play(run_to(step, run.steps), run_time=2.0)
        self.say(self.outcome(run))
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
        self.play(zoom.dive(), self.table.figures.to(zoom.depth + 4.0), run_time=1 + 0.9 * min(zoom.depth, 6))
        strays = " and ".join(tint(COLOURS[road], NAMES[road]) for road in zoom.apart)
        verdict = f"{strays} {'parts' if len(zoom.apart) == 1 else 'part'} from the rest"
        self.say(f"Magnified {most}, {verdict if strays else 'all five still agree'}.")
        rest = {(): "all five", (DESCENT, SIMPLEX): "the direct three"}.get(tuple(zoom.apart), "the rest")
        self.marks = zoom.labels(NAMES, rest)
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
        self.play(table.figures.to(float(FIGURES)), show(table.names[-1], table.values[-1]), run_time=1.2)
        self.play(table.judged.to(1.0), show(table.scores), run_time=1.6)
        self.say("All five aim at one point, because the bowl curves up every way: it has only one bottom.")
        goal = bowl.label("best", lambda: bowl.on_surface(self.best), "optimum", toward=UP, gap=22)
        self.play(hide(self.zoom.dots).during(0, 0.3), bowl.from_the_side(), run_time=1.5)
        self.play(draw(bowl.surface), show(bowl.optimum, goal), run_time=2.2)
        if len(self.data.x_names) > 1:
            self.score_every_predictor(table_box)

    def score_every_predictor(self, box: Box) -> None:
        """The pictures have room for one slope, but the table can measure the whole model."""
        rows = self.data.sample(MOST_ROWS)
        answers = self.solve(rows.fit, None)
        whole = DigitTable(self.stage, box, entries(answers), "first slope", answers.place).complete()
        self.say(f"With every predictor, the {scores(answers)}")
        sampled = f", on {rows.n:,} rows" * (rows.n < self.data.n)
        self.note(f"The table now fits all {len(rows.x_names)} predictors in their own units{sampled}.")
        self.play(
            hide(self.table).during(0, 0.2),
            show(whole).during(0.2, 0.4),
            whole.judged.to(1.0).during(0.4, 1),
            run_time=2.4,
        )
