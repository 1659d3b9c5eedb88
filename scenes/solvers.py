"""Five solvers on one bowl. Render it with `manim render scenes/solvers.py`."""

from typing import Annotated

import numpy as np
from olsanim.scenes.figures.solvers.agreement import DeepZoom, nested_lines
from olsanim.scenes.figures.solvers.factorisations import ColumnArrows, back_substitution
from olsanim.scenes.figures.solvers.scorecard import Scorecard
from olsanim.scenes.figures.solvers.warped_bowl import WarpedBowl

import ols_core
from ols_core import loss_geometry
from ols_core.arrays import Floats
from ols_core.lessons import solvers as roads
from olsanim.stage.kit import (
    DOWN,
    UP,
    Count,
    Derived,
    Lesson,
    Mark,
    Positive,
    Readout,
    Role,
    Signal,
    Switch,
    Text,
    Tween,
    Window,
    beat,
    count,
    draw,
    fade,
    hide,
    math,
    number,
    show,
    span,
    tint,
)  # fmt: skip
from olsanim.stage.panels.coefficients import CoefficientSpace
from olsanim.stage.panels.data import DataPlot, y_axis
from olsanim.stage.panels.progress import run_to, so_far

NAMES = "normal equations", "QR", "SVD", "gradient descent", "Nelder–Mead"
COLOURS: tuple[Role, ...] = "column", "column", "column", "fit", "rival"
FORMULAS = (
    math(
        "column(X)^⊤ column(X) optimum(hat(β)) = column(X)^⊤ data(y), quad column(X) = [column(bold(1) quad x)]"
    ),
    math("column(X) = column(Q) R"),
    math("column(X) = U Σ V^⊤"),
    math("fit(β) ← fit(β) - η thin ∇residual(L)(fit(β))"),
    "",  # Nelder–Mead has moves, but no formula
)
Y, V_1, V_2 = map(math, ("y", "v_1", "v_2"))
NORMAL, QR, SVD, DESCENT, SIMPLEX = range(5)
MOST_ROWS = 20_000  # for solving the whole model five ways


def scores(answers: roads.Answers) -> str:
    *direct, descent, simplex = answers.digits
    searches = f"about {descent}" if descent == simplex else f"{descent} and {simplex}"
    return f"Here the direct roads get at least {count(min(direct), 'digit')} right, and the searches {searches}."


def cost(answers: roads.Answers) -> str:
    road = max(DESCENT, SIMPLEX, key=answers.operations.__getitem__)
    times = number(float(f"{answers.operations[road] / answers.operations[NORMAL]:.1g}"))
    return (
        f"Here {tint(COLOURS[road], NAMES[road])} does about {times} times the work of the normal equations."
    )


def shortfall(run: ols_core.Run) -> str:
    steps = count(run.steps, "step")
    if run.outcome == "diverged":
        return f"This rate is too large: it blows up after {steps}."
    return f"It {'is stopped' if run.outcome == 'out of steps' else 'stalls'} after {steps}, short of the bottom."


class Solvers(Lesson):
    """Five ways to find the bottom of one bowl, and how many digits each gets right."""

    title = "Five roads, one answer"
    formula = f"{math('optimum(hat(β))')} has the least loss {math('residual(L)')}, the mean squared residual"
    order = 7

    learning_rate: Annotated[Positive | None, "of gradient descent; by default about 0.6 of the limit"] = None
    steps: Annotated[Count, "the most that gradient descent and Nelder–Mead may take"] = 1000
    tolerance: Annotated[
        Positive | None, "where Nelder–Mead stops; by default 0.00001 of the spread of y"
    ] = None

    def setup(self) -> None:
        data = self.data.first_predictor()
        self.space = space = CoefficientSpace.of(data)
        fit = (
            data.fit
            if space.rescaling.changes_nothing
            else ols_core.fit(space.rescaling.apply(data.x), data.y)
        )
        self.problem, self.best = fit.problem, fit.coefficients
        self.answers = self.solve(fit, self.learning_rate)
        self.first = self.answers.descent.path[0]
        self.rim = float(self.problem.excess(self.first)) / 0.7

        body, self.road = self.layout.body, Signal(-1)
        main, self.side = body.trim(top=46).split(0.58, 0.42)
        self.signpost = Text(
            self.stage, self.road_names, body._replace(bottom=body.top + 40), size=32, colour="muted"
        )
        self.bowl = WarpedBowl(self.stage, main, self.problem, self.rim, space.axis_names, data.n)
        self.beta: Switch[Floats] = Switch(self.first)
        self.marker = self.bowl.marker(lambda: self.bowl.place(self.beta)[:2])
        rows = self.drawn.first_predictor()
        y = y_axis(rows, pad=0.2)
        self.plot = DataPlot(self.stage, self.side, rows, self.beta, rescaling=space.rescaling, y=y)
        self.lines = nested_lines(self.plot, self.answers.found, COLOURS)
        self.numbers = space.readouts(self.beta)
        self.small_print = f"Only {self.x_name} is used. " * (data is not self.data) + space.note
        self.note(self.small_print)

    def road_names(self) -> str:
        """All five, with the current one lit."""
        return " · ".join(
            tint(COLOURS[k], name) if k == self.road() else name for k, name in enumerate(NAMES)
        )

    def solve(self, fit: ols_core.Fit, rate: float | None) -> roads.Answers:
        spread = float(fit.y.std())
        start = loss_geometry.start_point(fit.problem, 2 * spread**2, along=0.6)
        rate, tolerance = (
            rate or float(f"{0.6 * fit.problem.rate_limit:.1g}"),
            self.tolerance or 1e-5 * spread,
        )
        return roads.five_answers(fit, start=start, rate=rate, steps=self.steps, tolerance=tolerance)

    def set_out(self, road: int, caption: str) -> None:
        """Clear the last road's marks, and announce the next."""
        self.say(caption)
        self.show_formula(FORMULAS[road])
        self.readouts()
        self.road.set(road)
        self.play(hide(self.marks, self.marker, self.lines), run_time=0.4)

    def arrive(self, road: int, *others: Tween) -> None:
        """A road's line is drawn, and its coefficients are read out."""
        self.beta.set(self.answers.found[road])
        self.readouts(*self.numbers)
        self.play(show(self.lines[road]), hide(self.plot.model), *others, run_time=0.8)

    def looks_home(self, run: ols_core.Run) -> bool:
        return bool(self.problem.excess(run.coefficients) < 1e-4 * self.rim)

    @beat
    def one_bowl(self) -> None:
        """Every line is a point on one bowl, whose bottom is still unknown."""
        bowl, plot = self.bowl.shown(), self.plot.with_model().shown()
        bowl.from_the_side().finish()
        plot.zoom(y=span([*plot.rows.y, *plot.predict(self.first, plot.rows.x)])).finish()
        self.say("Every line is a point on this bowl. How would a computer find the bottom?")
        self.readouts(*self.numbers, Readout("loss", lambda: self.problem.loss(self.beta()), "residual"))
        self.play(
            draw(bowl.surface, plot.points),
            show(bowl.contours),
            show(self.marker).during(0.7, 1),
            run_time=1.8,
        )
        unknown = bowl.label("?", bowl.on_surface(self.best), "optimum", toward=UP, gap=20, size=72)
        self.marks: list[Mark] = [unknown, plot.model, plot.residuals]
        for guess in (self.best + (-0.45, 0.3) @ self.problem.half_axes * self.rim**0.5, self.first):
            self.play(self.beta.to(guess), show(unknown), run_time=1.6)

    @beat
    def normal_equations(self) -> None:
        """Each derivative is zero along a track, and the two tracks cross."""
        bowl, colour = self.bowl, COLOURS[NORMAL]
        self.set_out(
            NORMAL,
            f"On the track of the first {tint(colour, 'normal equation')}, no change of intercept helps.",
        )
        tidy = self.plot.zoom() & bowl.from_above() & show(self.signpost)
        self.play(hide(bowl.surface).during(0, 0.4), tidy, run_time=1.6)
        self.marks = []
        for index in (0, 1):
            marks, (one_end, other_end) = bowl.level_marks(index, colour)
            if index:
                self.say("On the second, no change of slope helps. They cross at the bottom.")
            self.play(self.beta.to(one_end), show(self.marker, self.plot.model), run_time=0.6)
            self.play(draw(marks[0]), self.beta.to(other_end), show(marks[1:]).during(0.3, 0.8), run_time=2.0)
            self.marks += marks
        self.play(self.beta.to(self.answers.found[NORMAL]), run_time=1.0)
        self.arrive(NORMAL)

    @beat
    def qr(self) -> None:
        """Make the columns perpendicular, read off the bottom of a round bowl, and back-substitute."""
        bowl, colour, found = self.bowl, COLOURS[QR], self.answers.found[QR]
        self.columns = columns = ColumnArrows(self.stage, self.side, bowl)
        working = back_substitution(self.stage, self.side, bowl)
        self.set_out(
            QR, f"{tint(colour, 'QR')} makes the columns perpendicular, of length 1. The bowl becomes round."
        )
        swap = hide(self.plot).during(0, 0.4), show(columns).during(0.4, 0.8)
        self.play(*swap, bowl.look_at(bowl.true_to_scale), run_time=1.4)
        self.play(bowl.sheared.to(1.0), show(columns.square).during(0.9, 1), run_time=2.0)
        self.play(bowl.scaled.to(1.0).during(0.15, 1), run_time=2.0)

        self.say(f"Now each coordinate of the bottom is the shadow of {Y} on one column.")
        self.marks, name = bowl.triangle_rows(colour), bowl.name(math("Q^⊤ y"), found, "ink")
        self.play(draw(*columns.y), run_time=1.0)
        self.play(draw(*columns.shadows), run_time=1.4)
        self.play(draw(*self.marks), show(name), run_time=1.2)

        self.say(f"{math('R')} leads back. Its last row holds only the slope, so solve for that first.")
        self.show_formula(math("R optimum(hat(β)) = column(Q)^⊤ data(y)"))
        self.play(hide(name, columns, columns.square, columns.y, columns.shadows), run_time=0.3)
        undo = bowl.scaled.to(0.0) & bowl.sheared.to(0.0) & bowl.look_at(bowl.whole)
        self.play(undo, show(working[0]).during(0, 0.3), run_time=1.7)
        self.beta.set(short := found - (0.35 * bowl.whole().size[0], 0))
        self.marks.append(bowl.name(f"first: slope {number(found[1])}", short, "ink", DOWN))
        self.play(show(self.marker, self.marks, working[1]), run_time=0.7)
        self.play(self.beta.to(found).during(0.3, 1), run_time=1.8)
        self.marks += [bowl.name(f"then: intercept {number(found[0])}", found, "ink"), *working]
        self.arrive(QR, show(self.marks))

    @beat
    def svd(self) -> None:
        """Turn the bowl onto its own axes and stretch it round; then read y's shadows, divide and turn back."""
        bowl, columns, values = self.bowl, self.columns, list(map(number, self.bowl.factors.singular_values))
        self.set_out(
            SVD, f"{tint(COLOURS[SVD], 'The SVD')} turns the bowl onto its own axes, {V_1} and {V_2}."
        )
        self.marks = axes = bowl.singular_axes()
        self.play(bowl.look_at(bowl.true_to_scale), show(columns), draw(*axes).during(0.4, 1), run_time=1.6)
        self.play(bowl.turned.to(1.0), show(columns.square).during(0.9, 1), run_time=2.0)
        self.say(f"Stretch these by the singular values, {values[0]} and {values[1]}, and the bowl is round.")
        self.play(bowl.stretched.to(1.0).during(0.2, 1), run_time=3.0)
        name = bowl.name(math("U^⊤ y"), self.best, "ink", (-1, 1))
        self.play(draw(*columns.y, *columns.shadows), show(name), run_time=1.2)
        self.say(f"Read the shadows of {Y}, divide by the stretches, and turn back.")
        self.show_formula(math("optimum(hat(β)) = V Σ^(-1) U^⊤ data(y)"))
        self.beta.set(self.answers.found[SVD])
        self.play(show(self.marker), run_time=1.0)
        self.play(
            bowl.stretched.to(0.0), hide(name, columns.y, columns.shadows).during(0, 0.15), run_time=1.6
        )
        self.play(
            bowl.turned.to(0.0), hide(columns).during(0, 0.4), show(self.plot).during(0.5, 1), run_time=1.3
        )
        self.arrive(SVD)

    @beat
    def descent(self) -> None:
        """Gradient descent walks down from a guess."""
        bowl, run, step = self.bowl, self.answers.descent, Signal(0.0)
        self.set_out(
            DESCENT, f"{tint('fit', 'Gradient descent')} searches instead: it steps downhill from a guess."
        )
        self.beta.set(lambda: run.at(step()))
        rate = Readout(f"rate {math('η')}", lambda: number(self.answers.rate))
        self.readouts(rate, Readout("step", lambda: f"{int(step()):,}", like=f"{run.steps:,}"))
        self.play(bowl.look_at(bowl.whole), run_time=0.8)
        walked = Derived(lambda: so_far(run.path, step()))
        self.marks = [*bowl.trail(walked), *bowl.trail(walked, lifted=True)]
        walker = fade(0.6, bowl.surface) & show(self.marker, self.plot.model, self.marks)
        self.play(bowl.turn(24, 48), walker.during(0.4, 1), run_time=1.3)
        self.play(run_to(step, run.steps), run_time=3.2)
        steps = count(run.steps, "step")
        self.say(f"After {steps}, it seems to have arrived." if self.looks_home(run) else shortfall(run))
        self.arrive(DESCENT)

    @beat
    def nelder_mead(self) -> None:
        """A triangle of guesses, scipy's own, tumbles down without a gradient."""
        bowl, run, step = self.bowl, self.answers.simplex, Signal(0.0)
        self.set_out(
            SIMPLEX,
            f"{tint('rival', 'Nelder–Mead')} tries three guesses, and flips the worst over the other two.",
        )
        moves = ["", *map(roads.simplex_move, run.simplices, run.simplices[1:])]
        (self.marks, corners), flip = (
            bowl.simplex(run.simplices, step, "rival"),
            bowl.flip(run.simplices, step),
        )
        trials = self.plot.prediction(lambda: corners()[:3], "rival", width=3)
        close_up = bowl.look_at(Window.around(run.simplices[:3], pad=0.3)).during(0.4, 1)
        overhead = hide(bowl.surface).during(0, 0.4), bowl.from_above().during(0, 0.7)
        self.play(*overhead, close_up, show(self.marks, trials, flip).during(0.7, 1), run_time=1.7)
        # A stretch tries the plain flip first, two thirds of the way there.
        self.play(
            step.to(2 / 3 if "stretch" in moves[:2] else min(0.999, run.steps)).during(0.4, 1), run_time=3.0
        )
        self.say("It stretches when that pays, and pulls in when a flip fails.")
        move = Readout("move", lambda: moves[int(np.ceil(step()))], "rival", like="stretch")
        self.readouts(move, Readout("step", lambda: f"{int(np.ceil(step())):,}", like=f"{run.steps:,}"))
        self.play(step.to(min(0.999, run.steps)).during(0.3, 1), run_time=1.2)
        seen = bowl.look_at(Window.around(np.vstack([self.best, *run.simplices]), pad=0.12)) & hide(flip)
        self.play(seen.during(0, 0.25), step.through(*np.minimum(np.arange(2.0, 9), run.steps)), run_time=2.8)
        self.play(run_to(step, run.steps), run_time=1.6)
        if not self.looks_home(run):
            self.say(shortfall(run))
        self.arrive(SIMPLEX, hide(trials))

    @beat
    def zoom_in(self) -> None:
        """The five lines coincide, until a zoom by powers of ten parts the iterative ones."""
        self.zoom = zoom = DeepZoom(self.bowl, self.plot, self.answers.found, COLOURS)
        self.say(
            "The five lines look like one. Are they?" if zoom.coincide else "Not every road has arrived."
        )
        self.show_formula(self.formula)
        self.readouts(
            Readout(
                "zoom", lambda: f"×{float(f'{10 ** zoom.power():.2g}'):,.0f}", like=f"×{10**zoom.depth:,}"
            )
        )
        pull_back = hide(self.marks, self.signpost) & self.bowl.look_at(zoom.whole) & show(self.lines)
        self.play(pull_back, show(zoom.dots, zoom.frames).during(0.4, 1), run_time=1.4)
        self.meanwhile(hide(zoom.axes), run_time=1.2)
        self.play(zoom.dive(), run_time=1 + 0.6 * min(zoom.depth, 5))
        self.say(zoom.verdict([tint(colour, name) for colour, name in zip(COLOURS, NAMES, strict=True)]))
        rest = {(): "all five", (DESCENT, SIMPLEX): "the direct three"}.get(tuple(zoom.apart), "the rest")
        self.marks = [*zoom.labels(NAMES, rest), *zoom.scale_bars(self.y_name)]
        self.play(show(self.marks), hide(zoom.frames), run_time=0.8)

    @beat
    def scorecard(self) -> None:
        """Each road's correct digits, and its cost."""
        self.say(scores(self.answers))
        self.readouts()
        self.play(hide(self.bowl, self.plot), run_time=0.5)
        card = Scorecard(self.stage, self.layout.body, self.answers, NAMES, COLOURS)
        self.play(show(card, card.accuracy).during(0, 0.2), card.grown[0].to(1.0), run_time=3.0)
        self.say(cost(self.answers))
        self.note("When columns nearly agree, the normal equations fail before QR does.")
        self.play(show(card.work).during(0, 0.2), card.grown[1].to(1.0), run_time=3.0)
        self.card = self.score_every_predictor(card) if len(self.data.x_names) > 1 else card

    def score_every_predictor(self, first: Scorecard) -> Scorecard:
        """The pictures have room for one slope, but the scorecard can measure the whole model."""
        rows = self.data.sample(MOST_ROWS)
        card = Scorecard(self.stage, self.layout.body, self.solve(rows.fit, None), NAMES, COLOURS)
        self.say(f"These are the scores with all {len(rows.x_names)} predictors.")
        sampled = f", on {rows.n:,} rows" * (rows.n < self.data.n)
        self.note(f"Digits of the first slope, with the predictors in their own units{sampled}.")
        swap = hide(first).during(0, 0.2), show(card, card.accuracy, card.work).during(0.2, 0.4)
        self.play(*swap, (card.grown[0].to(1.0) & card.grown[1].to(1.0)).during(0.3, 1), run_time=2.4)
        return card

    @beat
    def one_bottom(self) -> None:
        """All five aim at one answer because the bowl is strictly convex."""
        bowl, plot = self.bowl, self.plot
        self.say("All five roads aim at one answer, because the bowl has only one bottom.")
        self.note(self.small_print)
        self.play(hide(self.card, self.marks, self.zoom.dots), run_time=0.4)
        (self.zoom.climb() & plot.zoom() & bowl.from_the_side() & show(self.zoom.axes)).finish()
        self.play(show(bowl, plot).during(0, 0.4), draw(bowl.surface), run_time=1.6)
        goal = bowl.label("best", lambda: bowl.on_surface(self.best), "optimum", toward=UP, gap=22)
        self.play(show(bowl.optimum, goal).during(0, 0.2), self.flourish(bowl.turn(38, 32)), run_time=2.8)
