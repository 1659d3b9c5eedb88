"""Five solvers on one bowl. Render it with `manim render scenes/solvers.py`."""

from typing import Annotated

import numpy as np
from olsanim.scenes.figures.solvers.deep_zoom import DeepZoom
from olsanim.scenes.figures.solvers.factorisations import BackSubstitution, ColumnArrows, singular_axes
from olsanim.scenes.figures.solvers.normal_equations import NormalEquationLine
from olsanim.scenes.figures.solvers.scorecard import Scorecard
from olsanim.scenes.figures.solvers.simplex import SimplexTriangle
from olsanim.scenes.figures.solvers.styles import STYLES
from olsanim.scenes.figures.solvers.warped_bowl import WarpedBowl

import ols_core
from ols_core.arrays import Floats
from ols_core.lessons.solvers import DIRECT, ITERATIVE, Solver, compare_solvers
from olsanim.stage.kit import (
    Box,
    Count,
    Derived,
    Duration,
    Gap,
    Group,
    Lesson,
    Positive,
    Readout,
    Signal,
    Switch,
    Text,
    TextSize,
    Tween,
    Width,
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
)
from olsanim.stage.panels.coefficients import CoefficientSpace
from olsanim.stage.panels.data import DataPlot, y_axis
from olsanim.stage.panels.progress import run_to, so_far

FORMULAS = {
    Solver.NORMAL_EQUATIONS: math(
        "column(X)^⊤ column(X) optimum(hat(β)) = column(X)^⊤ data(y), "
        "quad column(X) = [column(bold(1) quad x)]"
    ),
    Solver.QR: math("column(X) = column(Q) R"),
    Solver.SVD: math("column(X) = U Σ V^⊤"),
    Solver.GRADIENT_DESCENT: math("fit(β) ← fit(β) - η thin ∇residual(L)(fit(β))"),
    Solver.NELDER_MEAD: "",  # It has moves, but no formula.
}
MOVE_NAMES = {"reflection": "flip", "expansion": "stretch", "contraction": "pull in", None: ""}
MOST_ROWS = 20_000  # for solving the whole model five ways
Y = math("y")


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
        self.solve_five_ways()
        line_height = self.theme.scaled(TextSize.SMALL) + Gap.TIGHT
        main, side = self.layout.body.trim(top=line_height + Gap.TIGHT).split(0.58, 0.42)
        self.make_solver_list(self.layout.body.top_strip(line_height))
        self.make_bowl_and_plot(main, side)
        self.make_workings(side)
        self.zoom = DeepZoom(self.bowl, self.plot, self.results)
        self.scorecards = Group(self.stage).shown()
        self.note_the_model()

    def solve_five_ways(self) -> None:
        """Fit a line to the first predictor, in units that can be drawn."""
        data = self.data.first_predictor()
        self.space = CoefficientSpace.of(data)
        rescaling = self.space.rescaling
        fit = data.fit if rescaling.changes_nothing else ols_core.fit(rescaling.apply(data.x), data.y)
        self.problem = fit.problem
        self.results = compare_solvers(
            fit, rate=self.learning_rate, steps=self.steps, tolerance=self.tolerance
        )
        self.start = self.results.descent.path[0]
        self.rim = float(self.problem.excess(self.start)) / 0.7

    def make_solver_list(self, box: Box) -> None:
        """All five names, with the current one lit."""
        self.current_solver = Signal[Solver | None](None)

        def names() -> str:
            current = self.current_solver()
            return " · ".join(
                style.tinted_name if solver is current else style.name for solver, style in STYLES.items()
            )

        self.solver_list = Text(self.stage, names, box, size=TextSize.SMALL, colour="muted")

    def make_bowl_and_plot(self, main: Box, side: Box) -> None:
        """The coefficients `beta` are a point on the bowl, and a line in the plot."""
        self.beta: Switch[Floats] = Switch(self.start)
        self.beta_readouts = self.space.readouts(self.beta)
        self.bowl = WarpedBowl(
            self.stage, main, self.problem, rim=self.rim, names=self.space.axis_names, rows=self.data.n
        )
        self.marker = self.bowl.marker(lambda: self.bowl.coordinates(self.beta))
        rows = self.drawn.first_predictor()
        self.plot = DataPlot(
            self.stage, side, rows, self.beta, rescaling=self.space.rescaling, y=y_axis(rows, pad=0.2)
        )
        self.answer_lines = {
            solver: self.plot.prediction(self.results[solver].coefficients, style.colour, width=style.width)
            for solver, style in STYLES.items()
        }

    def make_workings(self, side: Box) -> None:
        """What each beat draws, and leaves for the next to clear."""
        bowl = self.bowl
        bottom = bowl.on_surface(self.problem.optimum)
        self.question_mark = bowl.label("?", bottom, "optimum", gap=Gap.WIDE, size=TextSize.DISPLAY)
        self.intercept_equation = NormalEquationLine(bowl, 0, "column")
        self.slope_equation = NormalEquationLine(bowl, 1, "column")
        self.columns = ColumnArrows(self.stage, side, bowl)
        qr_answer = self.results[Solver.QR].coefficients
        self.back_substitution = BackSubstitution(self.stage, side, bowl, qr_answer, "column")
        self.singular_axes = singular_axes(bowl)
        self.descent_step = Signal(0.0)
        walked = Derived(lambda: so_far(self.results.descent.path, self.descent_step()))
        self.descent_trails = [*bowl.trail(walked), *bowl.trail(walked, lifted=True)]
        self.triangle = SimplexTriangle(bowl, self.results.simplex, "rival")

    def note_the_model(self) -> None:
        self.note(self.first_predictor_note(), self.space.note)

    def begin_solver(self, solver: Solver, clearing: Tween) -> None:
        """Name the next solver, while the last one's marks are cleared."""
        self.show_formula(FORMULAS[solver])
        self.readouts()
        self.current_solver.set(solver)
        self.play(clearing, hide(self.marker, self.answer_lines.values()), run_time=Duration.BRIEF)

    def show_answer(self, solver: Solver, *meanwhile: Tween) -> None:
        """A solver's line is drawn, and its coefficients are read out."""
        self.beta.set(self.results[solver].coefficients)
        self.readouts(*self.beta_readouts)
        self.play(show(self.answer_lines[solver]), hide(self.plot.model), *meanwhile, run_time=Duration.SHORT)

    def seems_converged(self, run: ols_core.Run) -> bool:
        return bool(self.problem.excess(run.coefficients) < 1e-4 * self.rim)

    def say_why_it_fell_short(self, run: ols_core.Run) -> None:
        steps = count(run.steps, "step")
        if run.diverged:
            self.say(f"This rate is too large: it blows up after {steps}.")
        elif run.outcome == "out of steps":
            self.say(f"It is stopped after {steps}, short of the bottom.")
        else:
            self.say(f"It stalls after {steps}, short of the bottom.")

    @beat
    def one_bowl(self) -> None:
        """Every line is a point on one bowl, whose bottom is still unknown."""
        bowl = self.bowl.shown()
        plot = self.plot.with_model().shown()
        bowl.from_the_side().finish()
        plot.zoom(y=span([*plot.rows.y, *plot.predict(self.start, plot.rows.x)])).finish()

        self.say("Every line is a point on this bowl. How would a computer find the bottom?")
        loss = Readout("loss", lambda: self.problem.loss(self.beta()), "residual")
        self.readouts(*self.beta_readouts, loss)
        self.play(
            draw(bowl.surface, plot.points),
            show(bowl.contours),
            show(self.marker).during(0.7, 1),
            run_time=Duration.MEDIUM,
        )
        another_guess = self.problem.optimum + (-0.45, 0.3) @ self.problem.half_axes * self.rim**0.5
        self.play(self.beta.to(another_guess), show(self.question_mark), run_time=Duration.MEDIUM)
        self.play(self.beta.to(self.start), run_time=Duration.MEDIUM)

    @beat
    def normal_equations(self) -> None:
        """Each derivative is zero along a track, and the two tracks cross."""
        solver = Solver.NORMAL_EQUATIONS
        equation = tint("column", "normal equation")
        self.say(f"On the track of the first {equation}, no change of intercept helps.")
        self.begin_solver(solver, hide(self.question_mark, self.plot.model, self.plot.residuals))
        self.play(
            hide(self.bowl.surface).during(0, 0.4),
            self.bowl.from_above(),
            self.plot.zoom(),
            show(self.solver_list),
            run_time=Duration.MEDIUM,
        )
        self.slide_along(self.intercept_equation)

        self.say("On the second, no change of slope helps. They cross at the bottom.")
        self.slide_along(self.slope_equation)
        self.play(self.beta.to(self.results[solver].coefficients), run_time=Duration.SHORT)
        self.show_answer(solver)

    def slide_along(self, equation: NormalEquationLine) -> None:
        self.play(self.beta.to(equation.start), show(self.marker, self.plot.model), run_time=Duration.BRIEF)
        self.play(
            draw(equation.line),
            self.beta.to(equation.end),
            show(equation.tangents, equation.name).during(0.3, 0.8),
            run_time=Duration.LONG,
        )

    @beat
    def qr(self) -> None:
        """Make the columns perpendicular, read off the bottom of a round bowl, and back-substitute."""
        self.say(
            f"{tint('column', 'QR')} makes the columns perpendicular, of length 1. The bowl becomes round."
        )
        self.begin_solver(Solver.QR, hide(self.intercept_equation.marks, self.slope_equation.marks))
        self.orthonormalise_the_columns()
        self.project_y_on_the_columns()
        self.back_substitute()

    def orthonormalise_the_columns(self) -> None:
        bowl = self.bowl
        self.play(
            hide(self.plot).during(0, 0.4),
            show(self.columns).during(0.4, 0.8),
            bowl.look_at(bowl.true_to_scale),
            run_time=Duration.MEDIUM,
        )
        self.play(bowl.sheared.to(1.0), show(self.columns.square).during(0.9, 1), run_time=Duration.MEDIUM)
        self.play(bowl.scaled.to(1.0).during(0.15, 1), run_time=Duration.LONG)

    def project_y_on_the_columns(self) -> None:
        columns = self.columns
        bottom_name = self.bowl.name_point(math("Q^⊤ y"), self.problem.optimum)
        self.say(f"Now each coordinate of the bottom is the shadow of {Y} on one column.")
        self.play(draw(*columns.y), run_time=Duration.SHORT)
        self.play(draw(*columns.shadows), run_time=Duration.MEDIUM)
        self.play(draw(*self.back_substitution.row_lines), show(bottom_name), run_time=Duration.SHORT)
        self.finish_reading()
        self.meanwhile(hide(bottom_name))

    def back_substitute(self) -> None:
        bowl = self.bowl
        columns = self.columns
        working = self.back_substitution
        self.say(f"{math('R')} leads back. Its last row holds only the slope, so solve for that first.")
        self.show_formula(math("R optimum(hat(β)) = column(Q)^⊤ data(y)"))
        self.play(hide(columns, columns.square, columns.y, columns.shadows), run_time=Duration.BRIEF)
        self.play(
            bowl.scaled.to(0.0),
            bowl.sheared.to(0.0),
            bowl.look_at(bowl.whole),
            show(working.matrix).during(0, 0.3),
            run_time=Duration.MEDIUM,
        )
        self.beta.set(working.slope_only)
        self.play(show(self.marker, working.slope_label, working.slope_row), run_time=Duration.BRIEF)
        self.play(self.beta.to(self.results[Solver.QR].coefficients).during(0.4, 1), run_time=Duration.LONG)
        self.show_answer(Solver.QR, show(working.intercept_label, working.intercept_row))

    @beat
    def svd(self) -> None:
        """Turn the bowl onto its axes and stretch it round; then read y's shadows, divide and turn back."""
        bowl = self.bowl
        columns = self.columns
        self.say(
            f"{tint('column', 'The SVD')} turns the bowl onto its own axes, {math('v_1')} and {math('v_2')}."
        )
        self.begin_solver(Solver.SVD, hide(self.back_substitution.marks))
        self.play(
            bowl.look_at(bowl.true_to_scale),
            show(columns),
            draw(*self.singular_axes).during(0.4, 1),
            run_time=Duration.MEDIUM,
        )
        self.play(bowl.turned.to(1.0), show(columns.square).during(0.9, 1), run_time=Duration.LONG)

        larger, smaller = map(number, bowl.factors.svd.values)
        bottom_name = bowl.name_point(math("U^⊤ y"), self.problem.optimum, toward=(-1, 1))
        self.say(f"Stretch these by the singular values, {larger} and {smaller}, and the bowl is round.")
        self.play(bowl.stretched.to(1.0).during(0.1, 1), run_time=Duration.LONG)
        self.play(draw(*columns.y, *columns.shadows), show(bottom_name), run_time=Duration.SHORT)

        self.say(f"Read the shadows of {Y}, divide by the stretches, and turn back.")
        self.show_formula(math("optimum(hat(β)) = V Σ^(-1) U^⊤ data(y)"))
        self.beta.set(self.results[Solver.SVD].coefficients)
        self.play(show(self.marker), run_time=Duration.SHORT)
        self.play(
            bowl.stretched.to(0.0),
            hide(bottom_name, columns.y, columns.shadows).during(0, 0.15),
            run_time=Duration.MEDIUM,
        )
        self.play(
            bowl.turned.to(0.0),
            hide(columns).during(0, 0.4),
            show(self.plot).during(0.5, 1),
            run_time=Duration.MEDIUM,
        )
        self.show_answer(Solver.SVD)

    @beat
    def descent(self) -> None:
        """Gradient descent walks down from a guess."""
        bowl = self.bowl
        run = self.results.descent
        step = self.descent_step
        self.say(f"{tint('fit', 'Gradient descent')} searches instead: it steps downhill from a guess.")
        self.begin_solver(Solver.GRADIENT_DESCENT, hide(self.singular_axes))
        self.beta.set(lambda: run.at(step()))
        self.readouts(
            Readout(f"rate {math('η')}", lambda: number(self.results.rate)),
            Readout("step", lambda: f"{int(step()):,}", like=f"{run.steps:,}"),
        )
        self.play(bowl.look_at(bowl.whole), run_time=Duration.SHORT)
        self.play(
            bowl.turn(24, 48),
            fade(0.6, bowl.surface).during(0.4, 1),
            show(self.marker, self.plot.model, self.descent_trails).during(0.4, 1),
            run_time=Duration.SHORT,
        )
        self.play(run_to(step, run.steps), run_time=Duration.LONGER)

        if self.seems_converged(run):
            self.say(f"After {count(run.steps, 'step')}, it seems to have arrived.")
        else:
            self.say_why_it_fell_short(run)
        self.show_answer(Solver.GRADIENT_DESCENT)

    @beat
    def nelder_mead(self) -> None:
        """A triangle of guesses, scipy's own, tumbles down without a gradient."""
        bowl = self.bowl
        run = self.results.simplex
        triangle = self.triangle
        guide = triangle.reflection_guide()
        trial_lines = self.plot.prediction(triangle.vertices, "rival", width=Width.THIN)
        # Just short of a whole step, the guide still belongs to the first.
        end_of_first_step = min(0.999, run.steps)
        # An expansion tries the reflection first, two thirds of the way there.
        first_reflection = 2 / 3 if triangle.move(1) == "expansion" else end_of_first_step

        self.say(
            f"{tint('rival', 'Nelder–Mead')} tries three guesses, and flips the worst over the other two."
        )
        self.begin_solver(Solver.NELDER_MEAD, hide(self.descent_trails))
        self.play(
            hide(bowl.surface).during(0, 0.4),
            bowl.from_above().during(0, 0.7),
            bowl.look_at(Window.around(run.simplices[:3], pad=0.3)).during(0.4, 1),
            show(triangle.marks, trial_lines, guide).during(0.7, 1),
            run_time=Duration.MEDIUM,
        )
        self.play(triangle.step.to(first_reflection).during(0.4, 1), run_time=Duration.LONG)

        self.say("It stretches when that pays, and pulls in when a flip fails.")
        self.readouts(
            Readout("move", lambda: MOVE_NAMES[triangle.move(triangle.step_under_way())], "rival", "stretch"),
            Readout("step", lambda: f"{triangle.step_under_way():,}", like=f"{run.steps:,}"),
        )
        self.play(triangle.step.to(end_of_first_step).during(0.3, 1), run_time=Duration.SHORT)
        whole_search = Window.around(np.vstack([self.problem.optimum, *run.simplices]), pad=0.12)
        next_few_steps = np.minimum(np.arange(2.0, 9), run.steps)
        self.play(
            (bowl.look_at(whole_search) & hide(guide)).during(0, 0.25),
            triangle.step.through(*next_few_steps),
            run_time=Duration.LONGER,
        )
        self.play(run_to(triangle.step, run.steps), run_time=Duration.MEDIUM)

        if not self.seems_converged(run):
            self.say_why_it_fell_short(run)
        self.show_answer(Solver.NELDER_MEAD, hide(trial_lines))

    @beat
    def zoom_in(self) -> None:
        """The five lines coincide, until a zoom by powers of ten parts the iterative ones."""
        zoom = self.zoom

        def magnification() -> str:
            to_two_figures = float(f"{zoom.magnification():.2g}")
            return f"×{to_two_figures:,.0f}"

        if zoom.all_coincide:
            self.say("The five lines look like one. Are they?")
        else:
            self.say("Not every road has arrived.")
        self.show_formula(self.formula)
        self.readouts(Readout("zoom", magnification, like=f"×{10**zoom.depth:,}"))
        self.play(
            hide(self.triangle.marks, self.solver_list),
            self.bowl.look_at(zoom.whole_map),
            show(self.answer_lines.values()),
            show(zoom.dots, zoom.frames).during(0.4, 1),
            run_time=Duration.MEDIUM,
        )
        self.meanwhile(hide(zoom.replaced_axes), run_time=Duration.SHORT)
        self.play(zoom.zoom_in(), run_time=Duration.LONGER if zoom.depth > 2 else Duration.MEDIUM)

        self.say(self.what_the_zoom_shows())
        self.play(show(zoom.labels, zoom.scale_bars), hide(zoom.frames), run_time=Duration.SHORT)

    def what_the_zoom_shows(self) -> str:
        separated = self.zoom.separated
        names = " and ".join(STYLES[solver].tinted_name for solver in separated)
        if self.zoom.depth == 0:
            if not separated:
                return "At this scale, all five agree."
            if len(separated) == 1:
                return f"At this scale, {names} misses the bottom."
            return f"At this scale, {names} miss the bottom."
        times = f"×{10**self.zoom.depth:,}"
        if not separated:
            return f"Magnified {times}, all five agree."
        if len(separated) == 1:
            return f"Magnified {times}, {names} misses the bottom."
        return f"Magnified {times}, {names} miss the bottom."

    @beat
    def scorecard(self) -> None:
        """Each solver's correct digits, and its cost."""
        card = Scorecard(self.scorecards, self.layout.body, self.results)
        self.say_the_digits()
        self.readouts()
        self.play(hide(self.bowl, self.plot), run_time=Duration.BRIEF)
        self.play(
            show(card, card.accuracy.marks).during(0, 0.2),
            card.accuracy.grown.to(1.0),
            run_time=Duration.LONG,
        )

        self.say_the_cost()
        self.note(self.first_predictor_note(), "If columns nearly agree, normal equations fail before QR.")
        self.play(show(card.work.marks).during(0, 0.2), card.work.grown.to(1.0), run_time=Duration.LONG)

        if len(self.data.x_names) > 1:
            self.score_every_predictor(in_place_of=card)

    def say_the_digits(self) -> None:
        direct = count(min(self.results[solver].digits for solver in DIRECT), "digit")
        one = self.results[Solver.GRADIENT_DESCENT].digits
        other = self.results[Solver.NELDER_MEAD].digits
        if one == other:
            self.say(f"Here the direct roads get at least {direct} right, and the searches about {one}.")
        else:
            self.say(
                f"Here the direct roads get at least {direct} right, and the searches {one} and {other}."
            )

    def say_the_cost(self) -> None:
        costliest = max(ITERATIVE, key=self.results.relative_cost)
        name = STYLES[costliest].tinted_name
        times = number(float(f"{self.results.relative_cost(costliest):.1g}"))
        self.say(f"Here {name} does about {times} times the work of the normal equations.")

    def score_every_predictor(self, in_place_of: Scorecard) -> None:
        """The pictures have room for one slope, but the scorecard can measure the whole model."""
        rows = self.data.sample(MOST_ROWS)
        results = compare_solvers(rows.fit, steps=self.steps, tolerance=self.tolerance)
        card = Scorecard(self.scorecards, self.layout.body, results)
        self.say(f"These are the scores with all {len(rows.x_names)} predictors.")
        self.note("Digits of the first slope, in the table’s units.", self.rows_used_note(rows.n))
        self.play(
            hide(in_place_of).during(0, 0.2),
            show(card, card.accuracy.marks, card.work.marks).during(0.2, 0.4),
            (card.accuracy.grown.to(1.0) & card.work.grown.to(1.0)).during(0.3, 1),
            run_time=Duration.LONG,
        )

    @beat
    def one_bottom(self) -> None:
        """All five aim at one answer because the bowl is strictly convex."""
        bowl = self.bowl
        zoom = self.zoom
        self.say("All five roads aim at one answer, because the bowl has only one bottom.")
        self.note_the_model()
        self.play(hide(self.scorecards, zoom.dots, zoom.labels, zoom.scale_bars), run_time=Duration.BRIEF)
        (zoom.zoom_out() & bowl.from_the_side() & show(zoom.replaced_axes)).finish()
        self.play(show(bowl, self.plot).during(0, 0.4), draw(bowl.surface), run_time=Duration.MEDIUM)
        best = bowl.label("best", bowl.on_surface(self.problem.optimum), "optimum", gap=Gap.WIDE)
        self.play(
            show(bowl.optimum, best).during(0, 0.2), self.flourish(bowl.turn(38, 32)), run_time=Duration.LONG
        )
