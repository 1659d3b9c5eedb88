"""The singular value decomposition of the design. Render it with `manim render scenes/svd.py`.

Its words are in scripts/en/svd.toml, and its figures in figures/svd.
"""

import math
from typing import Annotated

import msgspec
import numpy as np
from olsanim.scenes.figures.svd import factors
from olsanim.scenes.figures.svd.bar_plots import LeftVectors, PredictionPlot
from olsanim.scenes.figures.svd.design_product import DesignProduct
from olsanim.scenes.figures.svd.length_plot import LengthPlot
from olsanim.scenes.figures.svd.loss_contours import LossContours
from olsanim.scenes.figures.svd.refits import Refits
from olsanim.scenes.figures.svd.response import Response
from olsanim.scenes.figures.svd.shrinking_plot import ShrinkingPlot
from olsanim.scenes.figures.svd.solutions import Solutions
from olsanim.scenes.figures.svd.spectrum import Spectrum
from olsanim.scenes.figures.svd.step_sketches import SolutionSketches, StepSketches
from olsanim.scenes.figures.svd.svd_view import CIRCLE, ORIGIN, SingularDirection, SvdView

from ols_core import sampling
from ols_core.formulas import unit_vectors
from ols_core.lessons.svd import ShrinkingDesign, SolutionLine, is_nearly_round
from ols_core.rescaling import Rescaling
from ols_core.singular import Svd2D, singular_values
from olsanim.stage.equation import equation
from olsanim.stage.kit import (
    UP,
    Box,
    Derived,
    Duration,
    Gap,
    Lesson,
    Readout,
    Seed,
    Signal,
    Switch,
    Text,
    TextSize,
    Tween,
    Window,
    beat,
    draw,
    geometric,
    hide,
    in_turn,
    lerp,
    number,
    show,
)
from olsanim.stage.panels.key_formula import KeyFormula
from olsanim.stage.panels.line_coefficients import (
    CoefficientMarks,
    axis_names,
    kind_of,
    predictor_name,
    x_value,
)
from olsanim.stage.panels.recap import Recap

RIGHT_ANGLE = math.tau / 4
VISIBLE_TURN = math.radians(3)
TERMS = ("vectors", "values", "pseudoinverse", "inverted", "condition")


class SingularValues(Lesson):
    """Split the design matrix into a rotation, a stretch and a placing, and undo them to fit the line."""

    script_name = "svd"
    default_data = "crime"
    order = 6
    panel_names = ("plot", "view", "predictions")

    shrink: Annotated[
        float, msgspec.Meta(ge=1.5, le=20), "how many times to shrink the small singular value"
    ] = 4.0
    seed: Annotated[Seed, "for the simulated noise"] = 0

    def setup(self) -> None:
        self.decompose()
        self.make_panels()
        self.make_figures()
        self.make_readouts()

    def decompose(self) -> None:
        """Unless they are called the table's, coefficients are those of the predictor after `rescaling`."""
        self.table = self.data.first_predictor()
        self.rescaling = Rescaling.drawable(self.table.x)
        self.predictor = predictor_name(self.script, self.table, self.rescaling)
        self.problem = self.rescaling.problem(self.table.x, self.table.y)
        self.optimum = self.problem.optimum
        self.svd = Svd2D.of(self.problem, rows=self.table.n)
        self.is_round = is_nearly_round(self.svd)
        self.noise_level = sampling.noise_level(self.table.fit)
        self.design = ShrinkingDesign(self.problem)

    def svd_at(self, spread: float) -> Svd2D:
        """Of the design in which this share is left of the predictor's spread."""
        return Svd2D.of(self.design.bowl(spread), rows=self.table.n, like=self.svd)

    def make_panels(self) -> None:
        body = self.layout.body
        rows = self.drawn.first_predictor()
        self.main, self.side = body.split(0.56, 0.44)
        self.beta = Switch(self.optimum)
        self.plot = ShrinkingPlot(
            self.stage,
            body,
            rows,
            self.beta,
            table=self.table,
            rescaling=self.rescaling,
            optimum=self.optimum,
        )
        self.current_svd = Derived(lambda: self.svd_at(self.plot.spread()))
        self.coefficient_names = axis_names(self.script, self.table, self.rescaling)
        self.view = SvdView(self.stage, body, self.svd, self.coefficient_names)
        self.arrow_angle = Signal(0.0)
        self.unit_beta = Derived(lambda: unit_vectors(self.arrow_angle()))
        self.predictions = PredictionPlot(self.stage, self.side, rows, self.rescaling, self.unit_beta)
        self.lengths = LengthPlot(self.stage, self.side, self.svd, self.arrow_angle)

    def make_figures(self) -> None:
        view = self.view
        body = self.layout.body
        self.product = DesignProduct(self.stage, body, self.table, self.rescaling)
        self.v1 = SingularDirection(view, 0)
        self.v2 = SingularDirection(view, 1)
        self.arrow = [view.pointer(self.unit_beta), view.marker(self.unit_beta)]
        predictor = self.rescaling.apply(self.table.x[:, 0])
        self.u = LeftVectors(self.stage, body.split(1, 1), self.predictions, self.svd, predictor).shown()
        self.beside_matrix, matrix_box = body.split(0.64, 0.36)
        self.matrix = Text(self.stage, "", matrix_box, size=TextSize.LARGE).shown()

        formula_box, working_box = body.rows(0.36, 0.64)
        self.forwards = KeyFormula(self.stage, formula_box, factors.decomposition_terms(self.script))
        self.backwards = KeyFormula(self.stage, formula_box, factors.solution_terms(self.script))
        self.steps = StepSketches(self.stage, working_box, self.svd)
        self.steps_back = SolutionSketches(self.stage, working_box, self.svd)
        self.working = Text(self.stage, "", working_box, size=TextSize.LARGE).shown()
        self.by_hand = [
            Text(self.stage, line, box, size=TextSize.LARGE)
            for line, box in zip(
                (self.script.text("formulas.by_hand"), factors.eigenvalues(self.script, self.svd)),
                working_box.rows(0.4, 0.6),
                strict=True,
            )
        ]

        self.response = Response(view)
        self.beta_dot = view.marker(self.beta, self.plot.colour)
        answer_name = view.tag(self.script.text("labels.answer"), self.optimum, "optimum", gap=Gap.WIDER)
        self.answer = [view.target(self.optimum), answer_name]
        radius = self.noise_level * math.sqrt(self.table.n)
        self.loss_contours = LossContours(view, self.current_svd, radius)
        self.as_in_table = Signal(0.0)
        to_table = self.rescaling.to_original(np.eye(2))
        self.table_contour, self.table_outline = self.loss_contours.rewritten(
            lambda: lerp(np.eye(2), to_table, self.as_in_table())
        )
        self.residuals = self.plot.gaps(self.beta)
        self.refits = Refits(view, self.plot, self.current_svd, noise_level=self.noise_level, seed=self.seed)

    def make_readouts(self) -> None:
        text = self.script.text
        svd = self.current_svd
        self.sigma1 = Readout(text("labels.value", k="1"), lambda: svd().values[0])
        self.sigma2 = Readout(text("labels.value", k="2"), lambda: svd().values[1])
        self.loss = Readout(
            text("labels.loss"), lambda: svd().bowl.loss(self.beta()), "residual", like=self.noise_level**2
        )

    def formula_named(self, key: str) -> None:
        self.show_formula(self.script.text(f"formulas.{key}", predictor=self.predictor))

    def predictor_note(self) -> str:
        """For a student who repeats the decomposition."""
        if self.rescaling.changes_nothing:
            return ""
        return self.script.text("notes.predictor", predictor=self.predictor)

    def bars_note(self) -> str:
        bars = len(self.predictions.places)
        return self.script.text("notes.bars", rows=bars, all_rows=self.table.n) if bars < self.table.n else ""

    def swing(self, angle: float) -> Tween:
        return self.arrow_angle.to(self.arrow_angle() + angle)

    def wobble(self) -> Tween:
        """The line rocks among others that fit nearly as well, and returns to the best."""
        reach = 0.6 * self.noise_level * math.sqrt(self.table.n)
        others = self.svd.around_answer(reach * np.array([(0.3, 1), (-0.3, -1)]))
        return in_turn(*map(self.beta.to, (*others, self.optimum)))

    @beat
    def opening(self) -> None:
        """The table, and the two questions that the lesson answers."""
        self.open_on_title()
        self.tell("table", rows=self.table.n)
        self.play(show(self.plot).during(0, 0.2), draw(self.plot.points))
        if len(self.data.x_names) > 1:
            self.tell("first_predictor", predictors=len(self.data.x_names))
            self.standing_note(self.first_predictor_note())
            self.play(draw(self.plot.points))
        self.ask("question")
        self.play(draw(self.plot.model), run_time=Duration.SHORT)
        self.play(self.wobble())
        self.tell("plan")

    @beat
    def design_matrix(self) -> None:
        """X turns two coefficients into a prediction for every row."""
        self.name_the_coefficients()
        product = self.product
        self.tell("matrix", rows=self.table.n)
        self.play(hide(self.plot), run_time=Duration.BRIEF)
        self.play(show(product, product.design).during(0, 0.3))
        self.tell("product", rows=self.table.n)
        self.play(show(product.coefficients).during(0, 0.3), show(product.predictions).during(0.4, 0.7))

    def name_the_coefficients(self) -> None:
        if self.rescaling.changes_nothing:
            self.tell("as_given")
            self.formula_named("line")
            self.play(self.wobble())
            return
        shift = float(self.rescaling.shift[0])
        scale = float(self.rescaling.scale[0])
        kind = kind_of(self.rescaling)
        marks = CoefficientMarks(self.plot, self.beta, lambda: shift, lambda: scale)
        self.tell("rewritten", predictor=self.predictor)
        self.formula_named("rewritten")
        self.play(draw(*marks.height))
        self.tell(kind, value=x_value(self.table, shift), amount=scale)
        height_name = self.plot.label(
            self.script.text("labels.first_coefficient"),
            lambda: (shift, self.beta()[0]),
            "fit",
            toward=UP,
            gap=Gap.WIDER,
            size=TextSize.BODY,
        )
        rise_name = self.plot.label(
            self.script.text("labels.second_coefficient"),
            lambda: (shift + scale, self.beta()[0]),
            toward=(1, 1),
            size=TextSize.BODY,
        )
        naming = show(height_name, rise_name) & self.plot.points.opacity.to(0.25)
        self.play(draw(marks.rise).during(0, 0.3), naming.during(0, 0.2), self.wobble())
        self.finish_reading()
        self.play(
            hide(marks.height, marks.rise, height_name, rise_name),
            show(self.plot.points),
            run_time=Duration.BRIEF,
        )

    @beat
    def changes(self) -> None:
        """Every unit vector is tried, to find those whose predictions are longest and shortest."""
        view = self.view
        predictions = self.predictions
        self.tell("circle")
        self.formula_named("predictions")
        self.play(hide(self.product), run_time=Duration.BRIEF)
        self.play(show(view, self.arrow), run_time=Duration.BRIEF)
        self.play(draw(view.rim), self.swing(math.tau), show(view.disc).during(0.8, 1))

        self.tell("flat")
        self.note(self.bars_note())
        self.play(view.box.to(self.main), run_time=Duration.SHORT)
        self.play(
            show(predictions).during(0, 0.15),
            draw(predictions.model).during(0.1, 0.4),
            draw(predictions.bars).during(0.45, 0.8),
        )
        self.tell("sloping")
        self.play(self.swing(RIGHT_ANGLE))

        self.tell("length")
        self.formula_named("length")
        length = Readout(
            self.script.text("labels.length"),
            lambda: factors.three_figures(self.svd.prediction_change(self.unit_beta())),
            "column",
        )
        self.readouts(length)
        self.play(self.swing(-RIGHT_ANGLE))
        self.ask("question")
        self.play(in_turn(hide(predictions), show(self.lengths)), run_time=Duration.SHORT)
        self.play(self.swing(math.tau), self.lengths.traced.to(math.tau), run_time=Duration.LONGEST)
        self.play(self.swing(self.svd.angle % math.tau), run_time=Duration.LONG)
        self.name_the_extremes()

    def name_the_extremes(self) -> None:
        v1 = self.v1
        v2 = self.v2
        longest, shortest = map(factors.three_figures, self.svd.values)
        first_level, second_level = self.lengths.levels
        self.note(self.predictor_note())
        naming = show(v1.arrow, v1.name, first_level).during(0, 0.3)
        self.conclude("all_alike" if self.is_round else "longest", naming, length=longest)
        self.play(self.swing(RIGHT_ANGLE), run_time=Duration.LONG)
        naming = show(v2.arrow, v2.name, self.view.quarter, second_level).during(0, 0.3)
        self.conclude("alike_too" if self.is_round else "shortest", naming, length=shortest)

        self.tell("vectors")
        self.formula_named("values")
        self.readouts(self.sigma1, self.sigma2)
        self.play(self.swing(-RIGHT_ANGLE))

    @beat
    def left_vectors(self) -> None:
        """The predictions of v₁ and v₂, at length 1, are u₁ and u₂. They are orthogonal too."""
        u = self.u
        self.tell("first")
        self.formula_named("pairs")
        self.note(self.bars_note())
        self.play(hide(self.view, self.lengths), run_time=Duration.BRIEF)
        self.predictions.box.set(u.products.box())
        self.play(show(self.predictions), run_time=Duration.BRIEF)
        self.play(u.normalise(0))
        self.tell("second")
        self.play(self.swing(RIGHT_ANGLE), run_time=Duration.MEDIUM)
        self.play(u.normalise(1), run_time=Duration.LONGER)

        self.tell("multiply")
        self.play(hide(self.predictions), run_time=Duration.BRIEF)
        self.play(show(u.products).during(0, 0.2), draw(*u.products.bars))
        self.tell("add")
        self.readouts()
        self.play(u.products.add_up(), run_time=Duration.LONGER)
        self.formula_named("orthogonal")
        self.conclude("orthogonal", show(u.products.total).during(0, 0.3))

    @beat
    def turn(self) -> None:
        """Vᵀ turns the two directions onto the axes. The shaded quarter shows that nothing is mirrored."""
        view = self.view
        self.tell("three_steps")
        self.formula_named("three_steps")
        self.readouts()
        self.note()
        with self.lead_in():
            self.play(hide(self.u), run_time=Duration.BRIEF)
            (hide(self.arrow) & view.box.to(self.layout.body)).finish()
            self.play(show(view), run_time=Duration.SHORT)

        self.tell("matrix")
        self.formula_named("rotate")
        self.note(self.script.text("notes.signs"))
        matrix = self.script.text("formulas.rotation_matrix", matrix=factors.rotation_matrix(self.svd))
        self.play(view.box.to(self.beside_matrix).during(0, 0.3), self.matrix.become(matrix).during(0.3, 0.5))
        self.tell("rotate" if abs(self.svd.angle) > VISIBLE_TURN else "in_place")
        self.play(self.rotation())

    def rotation(self) -> Tween:
        return (
            self.view.turned.to(1.0).during(0.15, 1)
            & self.view.call_axes("rotated_axis")
            & hide(self.v1.name, self.v2.name).during(0.75, 0.85)
            & show(self.v1.turned_name, self.v2.turned_name).during(0.85, 1)
        )

    @beat
    def stretch(self) -> None:
        """Σ stretches the circle into an ellipse whose half-axes are the singular values."""
        self.tell("matrix")
        self.formula_named("stretch")
        self.note(self.predictor_note())
        matrix = self.script.text("formulas.stretch_matrix", matrix=factors.stretch_matrix(self.svd))
        self.play(self.matrix.become(matrix).during(0, 0.3))
        self.tell("stretch")
        self.stretch_the_circle()
        self.conclude("ellipse", show(self.v1.singular_value, self.v2.singular_value).during(0, 0.3))

    def stretch_the_circle(self) -> None:
        view = self.view
        names = hide(self.v1.turned_name, self.v2.turned_name)
        self.play(view.follow(CIRCLE, 0.07, lag=1.25), names, run_time=Duration.SHORT)
        self.play(view.stretched.to(1.0), view.call_axes("stretched_axis"))

    @beat
    def lay_down(self) -> None:
        """U places the ellipse, unchanged, in the column space."""
        view = self.view
        v1 = self.v1
        v2 = self.v2
        self.tell("space", rows=self.table.n)
        self.note(self.script.text("notes.three_dimensions", rows=self.table.n) if self.table.n > 3 else "")
        leaving = hide(v1.singular_value, v2.singular_value) & self.matrix.become("")
        self.play(
            leaving.during(0, 0.4), view.box.to(self.layout.body).during(0.3, 1), run_time=Duration.MEDIUM
        )
        self.play(view.step_back(), view.turn(14, 24), show(view.column_space_name).during(0.8, 1))

        self.tell("place")
        self.formula_named("place")
        self.play(view.laid.to(1.0), view.turn(14, 42), run_time=Duration.LONGEST)
        self.tell("columns")
        self.play(draw(v1.axis, v2.axis).during(0, 0.6), show(v1.along_u, v2.along_u).during(0.5, 0.7))
        leaving = hide(v1.axis, v2.axis, v1.along_u, v2.along_u)
        self.conclude("result", leaving.during(0, 0.2), show(v1.placed_name, v2.placed_name).during(0.2, 0.4))

    @beat
    def decomposition(self) -> None:
        """X = UΣVᵀ, in symbols and in this table's numbers."""
        self.tell("formula")
        if self.is_bare:
            return
        self.show_formula("")
        self.note(self.script.text("notes.sketches"))
        self.play(hide(self.view), run_time=Duration.BRIEF)
        self.play(self.forwards.shown().assemble().during(0, 0.25), self.steps.assemble().during(0.25, 0.9))
        self.tell("numbers", rows=self.table.n)
        self.note(self.predictor_note())
        self.play(hide(self.steps), run_time=Duration.BRIEF)
        predictor = self.rescaling.apply(self.table.x[:, 0])
        numbers = factors.in_numbers(self.script, self.svd, predictor, "in_numbers")
        self.play(self.working.become(numbers).during(0, 0.2), run_time=Duration.LONGEST)
        self.tell("orthonormal")
        self.note()
        self.formula_named("orthonormal")
        highlighted = factors.in_numbers(self.script, self.svd, predictor, "orthonormal_in_numbers")
        self.play(self.working.morph(highlighted).during(0, 0.3))
        self.tell("by_hand")
        self.play(self.working.become("").during(0, 0.1), in_turn(*map(show, self.by_hand)).during(0.1, 0.6))

    @beat
    def read_y(self) -> None:
        """y is off the plane. Uᵀ projects it onto the plane's two axes, and drops the residual."""
        view = self.view
        response = self.response
        v1 = self.v1
        v2 = self.v2
        self.tell("response", rows=self.table.n)
        self.show_formula("")
        self.note(self.script.text("notes.grey") if response.keeps_circle else "")
        self.play(hide(self.forwards, self.by_hand), run_time=Duration.BRIEF)
        hide(v1.arrow, v2.arrow, v1.placed_name, v2.placed_name, view.quarter, view.rim).finish()
        view.greyed.set(1.0)
        if not response.keeps_circle:
            hide(view.disc).finish()
        (view.follow(response.extent, 0.04, lag=1.3) & response.look_across()).finish()
        self.play(show(view), run_time=Duration.SHORT)
        self.play(draw(*response.vector).during(0, 0.7), show(response.name).during(0.7, 0.9))
        self.drop_to_the_plane()

        self.ask("question")
        self.play(view.step_back(), self.flourish(view.turn(elevation=24)))
        self.tell("project")
        self.formula_named("project")
        self.play(draw(v1.axis, v2.axis), hide(view.column_space_name), run_time=Duration.MEDIUM)
        leaving = hide(response.residual, response.vector, response.name)
        naming = show(v1.along_u, v2.along_u)
        self.play(view.turn(0, 90), leaving.during(0.6, 0.8), naming.during(0.8, 1), run_time=Duration.LONGER)
        self.play(
            draw(response.guides), show(response.named_components).during(0.5, 1), run_time=Duration.MEDIUM
        )
        first, second, _ = self.svd.y
        self.conclude("coordinates", first=first, second=second)

    def drop_to_the_plane(self) -> None:
        response = self.response
        is_exact = self.table.fit.exact
        if not is_exact and response.residual_is_too_small_to_see():
            self.tell("close_up")
            self.play(response.close_up())
        self.tell("exact" if is_exact else "closest")
        self.play(
            draw(response.fit_arrow).during(0, 0.4),
            show(self.beta_dot, response.fit_name).during(0.35, 0.5),
            draw(*response.residual).during(0.55, 0.9),
        )

    @beat
    def divide(self) -> None:
        """Each coordinate of y is divided by its singular value."""
        view = self.view
        response = self.response
        self.tell("divide")
        self.formula_named("divide")
        self.readouts(self.sigma1, self.sigma2)
        view.call_axes("projected_axis").finish()
        leaving = hide(response.named_components, response.fit_name, self.v1.along_u, self.v2.along_u)
        self.play(view.pick_up(), leaving.during(0, 0.5), run_time=Duration.SHORT)
        view.stand_up()
        self.play(show(response.components), run_time=Duration.BRIEF)
        self.play(view.stretched.to(0.0), view.call_axes("divided_axis"), run_time=Duration.LONGER)
        self.conclude("result", draw(response.guides).during(0, 0.4), **factors.divisions(self.svd))

    @beat
    def turn_back(self) -> None:
        """V turns the result back, onto the least-squares answer."""
        view = self.view
        plot = self.plot
        self.tell("rotate")
        self.formula_named("rotate_back")
        self.readouts()
        self.play(
            view.turned.to(0.0),
            view.follow(self.response.extent, 0.1),
            view.rename(self.coefficient_names),
            show(self.v1.along_v, self.v2.along_v).during(0.85, 1),
            run_time=Duration.LONGER,
        )
        first, second = self.optimum
        plot.colour.set("optimum")
        self.conclude("landed", show(self.answer).during(0, 0.3), first=first, second=second)

        (plot.box.to(self.side) & hide(plot.model)).finish()
        self.play(view.box.to(self.main), show(plot).during(0.7, 1), run_time=Duration.MEDIUM)
        key = "line" if self.rescaling.changes_nothing else "rewritten_line"
        self.formula_named("line" if self.rescaling.changes_nothing else "rewritten")
        self.conclude(key, draw(plot.model).during(0, 0.4), equation=self.best_line())

    def best_line(self) -> str:
        return equation(self.table, self.table.fit.coefficients, 3, self.script)

    @beat
    def solution(self) -> None:
        """β̂ = VΣ⁻¹Uᵀy, and the name of the product."""
        self.tell("formula")
        if self.is_bare:
            return
        self.show_formula("")
        self.note(self.script.text("notes.sketches"))
        self.play(hide(self.view, self.plot), run_time=Duration.BRIEF)
        self.play(self.backwards.shown().assemble(), run_time=Duration.MEDIUM)
        self.play(self.steps_back.assemble(), run_time=Duration.LONGER)
        self.tell("name")
        self.note(self.script.text("notes.normal_equations"))
        self.formula_named("pseudoinverse")

    @beat
    def contours(self) -> None:
        """The loss contours lie along the same two directions, with the reciprocal lengths."""
        figure = self.loss_contours
        first_half_axis, second_half_axis = figure.half_axes
        times = self.svd.condition_number
        self.ask("question")
        self.show_formula("")
        self.note()
        self.close_in_on_the_answer()
        self.readouts(self.loss)
        self.play(
            show(self.view, self.plot).during(0, 0.2),
            draw(self.residuals).during(0.3, 0.7),
            show(figure.directions).during(0.6, 0.9),
        )

        self.tell("strong")
        self.plot.colour.set("fit")
        self.play(self.beta.to(figure.along_first), draw(first_half_axis))
        self.tell("alike" if self.is_round else "weak", times=times)
        self.play(self.beta.to(self.optimum), run_time=Duration.SHORT)
        self.play(self.beta.to(figure.along_second), draw(second_half_axis))

        self.tell("round_contour" if self.is_round else "contour")
        self.beta.set(figure.tracing_point)
        figure.bold.shown()
        self.play(figure.angle.to(math.tau), show(figure.shading).during(0.85, 1))
        self.formula_named("condition")
        self.readouts(self.sigma1, self.sigma2)
        returning = self.beta.to(self.optimum) & hide(self.residuals)
        self.conclude("condition", returning.during(0, 0.4), times=times)
        if not self.rescaling.changes_nothing:
            self.undo_the_rescaling()

    def undo_the_rescaling(self) -> None:
        """The contour takes its shape for the table's own intercept and slope."""
        view = self.view
        figure = self.loss_contours
        times = self.table.fit.condition_number
        self.tell("as_given", times=times)
        self.readouts()
        leaving = hide(figure.parts, self.beta_dot)
        following = view.cover(lambda: Window.around(self.table_outline(), 0.06))
        self.play(leaving, show(self.table_contour), following, run_time=Duration.BRIEF)
        names = axis_names(self.script, self.table, self.rescaling.partly(0, 0))
        self.play(self.as_in_table.to(1.0), view.rename(names), run_time=Duration.LONGER)
        self.readouts(Readout(self.script.text("labels.condition"), lambda: times))

    def close_in_on_the_answer(self) -> None:
        view = self.view
        response = self.response
        self.play(hide(self.backwards, self.steps_back, view), run_time=Duration.BRIEF)
        hide(view.disc, self.answer, response.fit_arrow, response.guides, response.components).finish()
        hide(self.v1.axis, self.v2.axis, self.v1.along_v, self.v2.along_v).finish()
        (view.look_at(self.loss_contours.outline, 0.06) & show(self.loss_contours.answer)).finish()

    @beat
    def noise(self) -> None:
        """As the small singular value shrinks, noise is magnified along one direction."""
        figure = self.loss_contours
        refits = self.refits
        shrunken = self.design.share_for(self.shrink)
        self.tell("shake")
        self.show_formula("")
        self.note(self.script.text("notes.noise", level=self.noise_level))
        window = self.view.look_at(refits.extent(self.svd), 0.1)
        self.readouts(self.sigma1, self.sigma2)
        self.play(
            hide(figure.bold, figure.shading, figure.half_axes, self.table_contour).during(0, 0.4),
            show(figure.directions, figure.answer, self.beta_dot).during(0.6, 1),
            self.view.rename(self.coefficient_names),
            window,
            run_time=Duration.SHORT,
        )
        self.beta.set(self.plot.rows_fit)
        refits.watched_dots.shown()
        self.play(refits.shake_rows())

        self.tell("spread_alike" if self.is_round else "spread")
        self.formula_named("spread")
        self.play(draw(refits.other_dots), show(refits.lines), hide(self.beta_dot).during(0, 0.2))

        self.tell("shrink")
        self.note(self.script.text("notes.imagined"))
        # The window first makes room, so that the cloud can grow at one scale.
        both_clouds = np.vstack([refits.extent(self.svd), refits.extent(self.svd_at(shrunken))])
        self.play(show(refits.first_spread), self.view.look_at(both_clouds), run_time=Duration.MEDIUM)
        self.play(self.plot.spread.to(shrunken, geometric), run_time=Duration.LONGEST)
        self.formula_named("variance")
        self.conclude("result", draw(refits.other_dots).during(0, 0.4), times=number(self.shrink))

    @beat
    def pseudoinverse(self) -> None:
        """At zero a whole line of coefficients fits equally well. The pseudoinverse picks the shortest."""
        answers = SolutionLine(self.svd_at(0.0))
        figure = Solutions(self.view, answers, self.beta)
        far_side = answers.at(-0.6)
        self.tell("collapse")
        self.show_formula("")
        leaving = hide(self.refits.parts, self.loss_contours.answer)
        self.play(leaving, show(self.beta_dot), run_time=Duration.BRIEF)
        self.play(self.plot.spread.to(0.0))
        self.tell("rank")
        self.formula_named("rank")
        self.play(
            self.view.look_at([ORIGIN, 1.4 * answers.shortest, answers.at(1), far_side], 0.14),
            hide(self.loss_contours.directions).during(0, 0.3),
            show(figure.line).during(0.7, 1),
        )

        self.tell("equally_good")
        self.readouts(self.sigma2, self.loss)
        fan = self.plot.faint_lines(np.array([answers.at(place) for place in np.linspace(-0.6, 1, 9)]))
        self.play(show(fan).during(0, 0.2), in_turn(self.beta.to(far_side), self.beta.to(answers.at(1))))

        self.tell("skip")
        self.formula_named("zero_skipped")
        length = Readout(
            self.script.text("labels.coefficient_length"), lambda: np.linalg.norm(self.beta()), "fit"
        )
        self.readouts(self.loss, length)
        self.play(show(figure.arrow, figure.circle), hide(fan), run_time=Duration.SHORT)
        self.play(self.beta.to(answers.shortest))
        self.conclude("shortest", show(figure.at_shortest).during(0, 0.3))

    @beat
    def recap(self) -> None:
        """The decomposition, the terms, and the answer in the table's own units."""
        text = self.script.text
        recap = Recap(self.stage, self.main, text("formulas.three_steps"), TERMS, is_bare=self.is_bare)
        self.tell("steps")
        self.show_formula("")
        self.readouts()
        self.note()
        self.play(hide(self.view, self.plot), run_time=Duration.BRIEF)
        (self.plot.spread.to(1.0) & self.beta.to(self.optimum)).finish()
        steps = StepSketches(self.stage, self.side, self.svd)
        self.play(show(recap.formula).during(0, 0.2), recap.define("vectors", "values"), steps.assemble())
        self.tell("solve")
        self.play(recap.define("pseudoinverse", "inverted"))
        self.tell("noise")
        self.play(in_turn(hide(steps), show(self.plot)), run_time=Duration.SHORT)
        self.play(recap.define("condition"), show(self.refits.lines).during(0, 0.4))
        answer, below = recap.answer(self.best_line(), self.side)
        self.show_the_answer(answer, below.trim(top=Gap.WIDE))
        if len(self.data.x_names) > 1:
            self.play(hide(self.plot, answer), run_time=Duration.BRIEF)
            self.show_every_singular_value()

    def show_the_answer(self, answer: Text, plot_box: Box) -> None:
        fit = self.table.fit
        _, slope = fit.coefficients
        self.finish_reading()
        self.plot.colour.set("optimum")
        self.play(self.plot.box.to(plot_box), run_time=Duration.SHORT)
        drawing = draw(self.plot.model) & show(answer)
        key = "exact" if fit.exact else "answer"
        self.conclude(key, drawing.during(0, 0.4), slope=slope, error=fit.standard_errors[1])
        where = Signal(float(self.table.x.min()))
        prediction = CoefficientMarks(self.plot, self.beta, where, lambda: 1.0, "optimum")
        sweep = show(prediction.height).during(0, 0.2) & where.to(float(self.table.x.max()))
        self.conclude("slope_meaning", sweep, slope=slope)

    def show_every_singular_value(self) -> None:
        values = singular_values(self.data.fit.problem, rows=self.data.n)
        spectrum = Spectrum(self.stage, self.side, values)
        self.tell("all_predictors", predictors=len(self.data.x_names), values=len(values))
        self.standing_note()
        self.play(show(spectrum).during(0, 0.2), draw(*spectrum.values))

    def short_cut(self) -> None:
        """The unit circle is rotated, stretched, and placed in the column space."""
        view = self.view
        v1 = self.v1
        v2 = self.v2
        show(view, view.rim, view.disc, view.quarter, v1.arrow, v2.arrow, v1.name, v2.name).finish()
        self.tell("circle")
        self.formula_named("three_steps")
        self.note(self.first_predictor_note(), self.predictor_note())
        self.play(self.swing(math.tau), show(self.arrow).during(0.05, 0.15), hide(self.arrow).during(0.9, 1))
        self.tell("rotate")
        self.formula_named("rotate")
        self.play(self.rotation(), run_time=Duration.LONG)
        self.tell("stretch")
        self.formula_named("stretch")
        self.stretch_the_circle()
        self.play(show(v1.singular_value, v2.singular_value), run_time=Duration.SHORT)

        self.tell("place")
        self.formula_named("place")
        self.play(view.step_back(), view.turn(14, 24), run_time=Duration.MEDIUM)
        self.play(view.laid.to(1.0), view.turn(14, 42), show(view.column_space_name).during(0.6, 0.8))
        self.finish_reading()
