"""From a table to the formula for its best line. Render it with `manim render scenes/normal_equations.py`."""

from typing import Annotated

import numpy as np
from olsanim.scenes.figures.normal_equations.coefficient_map import CoefficientMap
from olsanim.scenes.figures.normal_equations.comparison import LineComparison
from olsanim.scenes.figures.normal_equations.listing import first_and_last, for_working_by_hand, written
from olsanim.scenes.figures.normal_equations.loads import LOSS, STYLES, Derivatives
from olsanim.scenes.figures.normal_equations.residual_vector import ResidualVectorView
from olsanim.scenes.figures.normal_equations.springs import RowTest, SpringPlot
from olsanim.scenes.figures.normal_equations.table import TableDisplay
from olsanim.scenes.figures.normal_equations.worked_example import GRAM, Inversion, Multiplication, Stacking

from ols_core.arrays import Floats
from ols_core.lessons.normal_equations import (
    ExampleLines,
    Load,
    SpringModel,
    three_example_rows,
    without_rounding_error,
)
from olsanim.errors import UserError
from olsanim.stage.kit import (
    Box,
    Duration,
    Gap,
    Lesson,
    Mark,
    Readout,
    Signal,
    Tween,
    beat,
    count,
    draw,
    fade,
    hide,
    math,
    number,
    short_name,
    show,
    signed,
    span,
    tint,
)
from olsanim.stage.panels.matrices import MatrixDisplay, band

DOT_PRODUCTS = math(
    '"force" = column(bold(1)) dot residual(e) wide rival("torque") = column(x) dot residual(e)'
)
NORMAL_EQUATIONS = math("column(X^⊤ X) fit(β) = column(X^⊤) data(y)")
FORMULA = math(r"optimum(hat(β)) = \(column(X^⊤ X)\)^(-1) column(X^⊤) data(y)")
FORCE, TORQUE = (tint(STYLES[load].colour, STYLES[load].name) for load in Load)
E = math("residual(e)")
X = math("column(x)")
ROUNDED = "Numbers are rounded."


class NormalEquations(Lesson):
    """Balance the residuals like springs, and arrive at the formula for the best line."""

    title = "The normal equations"
    order = 2

    guess: Annotated[tuple[float, float] | None, "an intercept and slope, in the units shown, to try too"] = (
        None
    )

    def setup(self) -> None:
        self.table = for_working_by_hand(self.data, whole=self.data)
        self.model = SpringModel.of(self.table.fit)
        self.line = Signal(self.model.optimum)  # as its height at the hinge, and its slope
        self.example_rows = three_example_rows(self.table.x[:, 0], self.table.y, first_and_last(self.table.n))
        self.example_lines = ExampleLines.of(self.table.fit, self.model, self.example_rows)
        self.matrices = TableDisplay(
            self.stage,
            self.table,
            lambda: self.model.rescaling.to_original(self.line()),
            rows=self.example_rows,
            lines=self.example_lines,
        ).shown()

        self._choose_boxes()
        self._make_plot()
        self.derivatives = Derivatives(self.stage, self.derivatives_box)
        self.residual_vector = ResidualVectorView(self.stage, self.main, self.model, self.line)
        self.map = CoefficientMap(self.stage, self.main, self.plot.spring_model, self.line)
        self._make_worked_example()
        self.loss_readout = Readout(
            "loss",
            lambda: self.plot.spring_model().loss(self.line()),
            "residual",
            like=self.model.y_spread**2 / 10,
        )

    def _choose_boxes(self) -> None:
        layout = self.layout
        body = layout.body
        self.main, self.side = body.split(0.5, 0.5)

        # The matrices stand beside the plot, unless their numbers are too long for that.
        columns = body.columns(0.52, 0.48) if layout.is_wide else body.columns(0.6, 0.4, gap=Gap.WIDER)
        self.matrices_box, self.beside_matrices = columns
        if layout.is_tall or not self.matrices.has_room(self.matrices_box):
            share = max(0.5, self.matrices.least_height(self.matrices.with_residuals) / body.height)
            self.matrices_box, self.beside_matrices = body.rows(share, 1 - share, gap=Gap.TIGHT)

        # The derivatives are long lines, which even a square frame has to stack above the plot.
        if body.width > 1200:
            self.derivatives_box, self.beside_derivatives = body.columns(0.48, 0.52, gap=Gap.WIDER)
        else:
            self.derivatives_box, self.beside_derivatives = body.rows(0.37, 0.63, gap=Gap.TIGHT)

        # Where there is room, the map stays beside the algebra.
        self.beside_algebra, self.algebra_box = (
            body.split(0.4, 0.6) if layout.is_wide else body.split(0.5, 0.5)
        )
        if not layout.is_wide and body.width >= body.height:
            self.algebra_box = body

    def _make_plot(self) -> None:
        rows = for_working_by_hand(self.drawn, whole=self.data)
        self.plot = SpringPlot(self.stage, self.beside_matrices, rows, self.model, self.line)
        self.origin = self.plot.origin()
        self.ones_band = band(self.stage, self.matrices.ones_box(self.matrices_box), "column")
        self.row_tests = {
            row: RowTest(self.plot, (self.table.x[row, 0], self.table.y[row]), self.line)
            for row in self.example_rows
        }
        self.row_marks = {row: self._marks_of_row(row) for row in self.example_rows}
        self.guessed_line = self._checked_guess()
        self.comparison = LineComparison(self.plot, self.table.fit.coefficients, self.guessed_line)

    def _marks_of_row(self, row: int) -> list[Mark]:
        """A ring on the plot, and bands across the matrices."""
        test = self.row_tests[row]
        bands = [
            band(self.stage, box, test.colour) for box in self.matrices.row_boxes(row, self.matrices_box)
        ]
        return [*test.marks, *bands]

    def _checked_guess(self) -> Floats:
        if self.guess is None:
            return self.model.rescaling.to_original(self.plot.held)
        guess = np.array(self.guess)
        with np.errstate(over="ignore", invalid="ignore"):
            loss = self.model.loss(self._at_hinge(guess))
        if not loss < 1e4 * self.model.y_spread**2:
            raise UserError(
                "guess is too far from the rows to draw. Give an intercept and slope nearer to them."
            )
        return guess

    def _make_worked_example(self) -> None:
        body = self.layout.body
        x = self.table.x[:, 0] - self.model.hinge
        self.algebra = MatrixDisplay(self.stage)
        self.stacking = Stacking(self.algebra, self.algebra_box)
        self.multiplication = Multiplication(
            self.stage, self.algebra, body, self.stacking, x=x, y=self.table.y
        )
        self.by_hand = self.multiplication.sums.solution
        answer = self._written_coefficients(self.by_hand)
        self.inversion = Inversion(
            self.algebra, self.stacking, self.multiplication, answer, preferred=self.algebra_box, largest=body
        )

    def _at_hinge(self, line: Floats) -> Floats:
        """A line for the table's own x, as its height at the hinge and its slope."""
        return self.model.rescaling.from_original(line)

    def _move_line(self, *lines: Floats) -> Tween:
        """Visit lines that are given for the table's own x."""
        return self.line.through(*map(self._at_hinge, lines))

    def _written_coefficients(self, line: Floats) -> list[str]:
        return [written(value, 4) for value in without_rounding_error(line, self.model)]

    def _x_note(self) -> str:
        """The footnote that says what x is, unless it is the table's only predictor, unchanged."""
        name = self.table.x_names[0]
        return self.first_predictor_note() if name == self.data.x_names[0] else f"{X} is {name}."

    def _hinge_note(self) -> str:
        """The same, while x is measured from the hinge."""
        if not self.model.hinge:
            return self._x_note()
        return f"{X} stands for {short_name(self.table.x_names[0], 26)} {signed(-self.model.hinge, 12)}."

    @beat
    def design_matrix(self) -> None:
        """The table becomes y ≈ Xβ, and a column of ones frees the line from the origin."""
        plot = self.plot.shown()
        matrices = self.matrices
        box = self.matrices_box
        lines = self.example_lines
        self.say("Is there a formula that turns a table into its best line?")
        self.note(self.first_predictor_note(), self._x_note())
        self.play(matrices.arrange(matrices.as_table, box), draw(plot.points), run_time=Duration.LONG)

        self.say(f"With a slope alone, the {tint('fit', 'line')} is pinned to the origin.")
        self.show_formula(math("fit(hat(y)) = fit(β_1) column(x)"))
        self.line.set(self._at_hinge(lines.too_flat))
        take_in_origin = plot.zoom(
            span(np.append(plot.rows.x, 0), 0.1), span(np.append(plot.rows.y, 0), 0.16)
        )
        self.play(matrices.arrange(matrices.with_slope, box), take_in_origin, run_time=Duration.SHORT)
        self.play(draw(plot.model), show(self.origin), run_time=Duration.BRIEF)
        self.play(self._move_line(lines.too_steep, lines.best_through_origin), run_time=Duration.LONG)

        self.say(f"A {tint('column', 'column of ones')} adds an intercept, and sets the line free.")
        self.show_formula(
            math("fit(hat(y)) = fit(β_0) column(bold(1)) + fit(β_1) column(x) = column(X) fit(β)")
        )
        self.play(matrices.arrange(matrices.with_intercept, box), run_time=Duration.SHORT)
        self.play(
            show(self.ones_band).during(0, 0.3),
            self._move_line(lines.freed, lines.nearly_best),
            run_time=Duration.LONG,
        )

    @beat
    def three_rows(self) -> None:
        """Two rows can be satisfied, and three cannot."""
        rows = self.example_rows
        self.say(f"Each row leaves a residual {E}. A line can hit two points.")
        self.note(ROUNDED, self._x_note())
        self.show_formula(math("data(y) = column(X) fit(β) + residual(e)"))
        self.play(
            self.matrices.arrange(self.matrices.with_residuals, self.matrices_box),
            self.plot.zoom(),
            hide(self.origin, self.ones_band).during(0, 0.2),
            run_time=Duration.SHORT,
        )
        self.play(
            fade(0.35, self.plot.points),
            show(self.row_marks[rows.anchor], self.row_marks[rows.far]),
            run_time=Duration.BRIEF,
        )
        self.play(self._move_line(self.example_lines.through_far_row), run_time=Duration.MEDIUM)

        loss = tint("residual", "loss")
        square = math("residual(e)^2")
        if self.row_tests[rows.middle].is_hit():
            self.say(
                f"Here a third fits too, but that is rare. So minimise the {loss}: the mean of {square}."
            )
        else:
            self.say(f"Hit a third, and you miss another. So minimise the {loss}: the mean of {square}.")
        self.play(show(self.row_marks[rows.middle]), run_time=Duration.SHORT)
        self.play(
            self._move_line(self.example_lines.through_middle_row).during(0.25, 1), run_time=Duration.LONG
        )

    @beat
    def springs(self) -> None:
        """The two derivatives of the loss are the force and the torque of springs."""
        self._differentiate()
        example = self._show_one_spring()
        self._release_the_line(example)

    def _differentiate(self) -> None:
        plot = self.plot
        self.show_formula(f"{tint('residual', 'loss')} {LOSS}")
        self.note("" if plot.has_every_spring else "Only some springs are drawn.", self._hinge_note())
        self.say("The chain rule gives the loss’s derivative for each coefficient.")
        hold_the_line = plot.box.to(self.beside_derivatives) & self.line.to(plot.held) & show(plot.points)
        self.play(
            hide(self.matrices, *self.row_marks.values()).during(0, 0.3),
            hold_the_line.during(0.2, 1),
            run_time=Duration.SHORT,
        )
        self.play(show(self.derivatives).during(0, 0.25), draw(plot.springs), run_time=Duration.LONG)
        self.play(self.derivatives.tidy(), run_time=Duration.MEDIUM)
        if self.model.hinge:
            self.say(f"From here on, {X} is measured from {number(self.model.hinge, 12)}.")
            self.play(draw(plot.hinge))

    def _show_one_spring(self) -> list[Mark]:
        plot = self.plot
        torque = math("column(x) residual(e)")
        self.say(f"Each residual is a spring, with force {E} and {TORQUE} {torque} about {X} = 0.")
        spring, arm = plot.example_spring()
        self.play(
            fade(0.15, plot.points),
            hide(plot.springs),
            draw(*spring),
            plot.coiled.to(1.0),
            run_time=Duration.MEDIUM,
        )
        self.play(draw(*arm).during(0.3, 1), run_time=Duration.MEDIUM)
        return [*spring, *arm]

    def _release_the_line(self, example: list[Mark]) -> None:
        plot = self.plot
        self.say(f"The sums are the total {FORCE} and {TORQUE}. At the lowest loss, both are zero.")
        self.readouts(self._load_readout(Load.FORCE), self._load_readout(Load.TORQUE), self.loss_readout)
        self.play(
            hide(example).during(0, 0.3),
            draw(*plot.load_arrows, plot.hinge, *plot.load_names),
            show(plot.points, plot.springs),
            self.derivatives.name_the_sums(),
            run_time=Duration.SHORT,
        )
        self.wait(Duration.SHORT)
        self.play(plot.release(), hide(plot.load_names).during(0, 0.1), run_time=Duration.LONGER)
        self.play(self.derivatives.set_to_zero(), run_time=Duration.BRIEF)

    def _load_readout(self, load: Load) -> Readout:
        style = STYLES[load]
        return Readout(
            style.name, lambda: self.plot.loads()[load], style.colour, like=self.plot.held_loads[load]
        )

    @beat
    def normal(self) -> None:
        """With no force and no torque, the vector of residuals is perpendicular to both columns."""
        view = self.residual_vector
        self.say(f"Now see all the residuals as one arrow, {E}.")
        self.note(f"A 3D slice of {self.table.n:,} dimensions.", self._hinge_note())
        self.show_formula(DOT_PRODUCTS)
        lean = self.line.to(view.leaning_line) & self.plot.box.to(self.side)
        self.play(
            hide(self.derivatives).during(0, 0.25),
            lean.during(0.25, 0.7),
            show(view).during(0.65, 1),
            run_time=Duration.MEDIUM,
        )

        self.say(f"With no force or torque, {E} is perpendicular, or normal, to both columns.")
        self.play(self.line.to(self.model.optimum), self.flourish(view.turn(-20)), run_time=Duration.LONG)
        self.play(draw(*view.right_angles), run_time=Duration.BRIEF)

    @beat
    def crossing(self) -> None:
        """Each condition is a straight track of coefficients, and they cross at the lowest loss."""
        self.say("On this map a dot is a whole line, and a ring joins equal losses.")
        self.note(self._hinge_note())
        self.play(hide(self.residual_vector), run_time=Duration.BRIEF)
        self.play(
            show(self.map, self.map.contours).during(0, 0.6), self.line.to(self.map.on_ring(0)).during(0.3, 1)
        )
        self.play(self.map.circle(), run_time=Duration.LONG)

        self.say(f"Lines with no {FORCE} form one track, and those with no {TORQUE} another.")
        for load in Load:
            self.play(self.map.along(load), run_time=Duration.BRIEF)
            self.play(self.map.trace(load), run_time=Duration.LONG)
        self.play(
            self.line.to(self.model.optimum),
            show(self.map.crossing_ring, self.map.crossing_name).during(0.6, 1),
            run_time=Duration.SHORT,
        )

    @beat
    def stack(self) -> None:
        """The two conditions become one matrix equation, filled in row times column."""
        self._stack_the_conditions()
        self._multiply_rows_by_columns()

    def _stack_the_conditions(self) -> None:
        plot = self.plot
        self.say(f"To find where they cross, split each sum and move {math('data(y)')} across.")
        self.readouts()
        self.play(
            hide(plot, plot.load_arrows, plot.hinge, plot.springs),
            self._keep_map_beside(self.algebra_box),
            self.map.box.to(self.beside_algebra),
            self.stacking.expand(terms=0),
            run_time=Duration.BRIEF,
        )
        self.play(show(self.algebra).during(0, 0.4), run_time=Duration.SHORT)
        for terms in (1, 2, 3):
            self.play(self.stacking.expand(terms).during(0, 0.7), run_time=Duration.MEDIUM)

        self.say("Stacked up, these are the normal equations.")
        self.note("Due to Legendre (1805) and Gauss (1809).", self._hinge_note())
        self.show_formula(NORMAL_EQUATIONS)
        self.play(self.stacking.stack(), run_time=Duration.MEDIUM)

    def _keep_map_beside(self, algebra_box: Box) -> Tween:
        """Show the map, unless the algebra needs the whole frame."""
        return hide(self.map) if algebra_box == self.layout.body else show(self.map)

    def _multiply_rows_by_columns(self) -> None:
        transposed = math("column(X^⊤)")
        points = count(self.table.n, "point")
        self.say(f"{transposed} is {math('column(X)')} on its side. Row times column sums over all {points}.")
        self.note(ROUNDED, self._hinge_note())
        self.play(hide(self.map).during(0, 0.3), self.multiplication.arrange(), run_time=Duration.SHORT)
        self.meanwhile(show(self.multiplication.pointer))
        for row, run_time in enumerate([Duration.SHORT, Duration.BRIEF]):
            for column in range(3):
                self.play(self.multiplication.add_up(row, column), run_time=run_time)

    @beat
    def invert(self) -> None:
        """The 2 × 2 inverse, worked in the table's numbers, lands on the crossing."""
        inversion = self.inversion
        self.say(f"Its determinant is not zero, so {GRAM} has an inverse.")
        self.play(
            hide(self.multiplication.pointer).during(0, 0.2), inversion.show_system(), run_time=Duration.SHORT
        )
        self.play(inversion.show_determinant(), self._keep_map_beside(inversion.box), run_time=Duration.SHORT)

        self.say(f"Multiply by the inverse, to get the best line {math('optimum(hat(β))')}.")
        self.show_formula(FORMULA)
        self.play(inversion.invert(), run_time=Duration.MEDIUM)
        self.play(inversion.show_answer(), hide(self.map.crossing_name), run_time=Duration.SHORT)
        intercept, slope = self._written_coefficients(self.by_hand)
        self.map.crossing_text.set(f"({intercept}, {slope})")
        self.play(show(self.map.crossing_name), run_time=Duration.BRIEF)
        self.wait(Duration.BRIEF)

    @beat
    def check(self) -> None:
        """The hand-made line lies on the library's, and beside a wrong one."""
        self.say("A library usually avoids the inverse, but finds the same line.")
        self.show_formula(self._fitted_equation())
        undone = "The shift is undone, which changes only the intercept." if self.model.hinge else ""
        self.note(undone, self._x_note())
        self.line.set(self.by_hand)
        self.plot.box.set(self.layout.body)
        self.comparison.place_names()
        self.play(
            hide(self.algebra, self.map).during(0, 0.5),
            show(self.plot).during(0.5, 1),
            run_time=Duration.SHORT,
        )
        self.play(draw(*self.comparison.library), run_time=Duration.MEDIUM)
        guess_loss = self.model.loss(self._at_hinge(self.guessed_line))
        self.readouts(self.loss_readout, Readout("a guess’s loss", lambda: guess_loss))
        self.play(draw(*self.comparison.guess), run_time=Duration.SHORT)

    def _fitted_equation(self) -> str:
        """The hand-made line, for the table's own x."""
        intercept, slope = without_rounding_error(self.model.rescaling.to_original(self.by_hand), self.model)
        sign = "−" if slope < 0 else "+"
        name = self.table.x_names[0]
        x = short_name(name) if len(name) <= 16 else math("x")
        return tint(
            "fit", f"{math('hat(y)')} = {written(intercept, 4)} {sign} {written(abs(slope), 4)} × {x}"
        )

    @beat
    def squeeze(self) -> None:
        """With the x values squeezed together, the two tracks merge and no answer is best."""
        plot = self.plot
        self.say("Can it fail? Slide the points together, and the tracks merge.")
        self.show_formula(FORMULA)
        self.note("Each row keeps its residual.", self._hinge_note())
        self.readouts(Readout("determinant", lambda: plot.spring_model().determinant), self.loss_readout)
        self.map.box.set(self.main)
        leaving = hide(
            self.comparison.library, self.comparison.guess, self.map.crossing_ring, self.map.crossing_name
        )
        self.play(leaving.during(0, 0.4), plot.box.to(self.side), run_time=Duration.SHORT)
        self.play(
            show(self.map, plot.springs, plot.squeezed_points), hide(plot.points), run_time=Duration.BRIEF
        )
        # The tracks' angle goes with the square of the spread, so this closes them evenly.
        self.play(
            plot.squeeze.to(0.0, lambda start, _, amount: start * (1 - amount) ** 0.6),
            run_time=Duration.LONGER,
        )

        self.say(f"The formula needs {X} to vary. Here, all these lines are equally good.")
        self.show_formula(f"{GRAM} has no inverse")
        fan = plot.lines_through_the_mean(self.map.slope_unit)
        self.play(self.map.along(Load.FORCE, 0.8), show(fan), run_time=Duration.MEDIUM)
        self.play(self.map.along(Load.FORCE, -0.4), run_time=Duration.LONG)
