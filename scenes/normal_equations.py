"""From a table to the formula for its best line. Render it with `manim render scenes/normal_equations.py`."""

from typing import Annotated

import numpy as np
from olsanim.scenes.figures.normal_equations.balance_map import SWEEP, BalanceMap
from olsanim.scenes.figures.normal_equations.springs import (
    PULLS,
    SpringPlot,
    beside_formulas,
    beside_matrices,
)
from olsanim.scenes.figures.normal_equations.table_sheet import TableSheet, workable
from olsanim.scenes.figures.normal_equations.upright import Upright
from olsanim.scenes.figures.normal_equations.working import Working

from ols_core.lessons.normal_equations import Balance, line_through
from ols_core.line_sums import LineSums
from olsanim.errors import UserError
from olsanim.stage.kit import (
    Derived,
    Lesson,
    Mark,
    Readout,
    Role,
    Signal,
    Text,
    Tween,
    beat,
    count,
    draw,
    fade,
    hide,
    lerp,
    math,
    number,
    short_name,
    show,
    signed,
    span,
    tint,
)  # fmt: skip

MISS = "(data(y) - fit(β_0) - fit(β_1) column(x))"
LOSS = f"residual(L) = 1/n ∑ {MISS}^2"
DOTTED = math('"force" = column(bold(1)) dot residual(e) wide rival("torque") = column(x) dot residual(e)')
NORMAL = math("column(X^⊤ X) fit(β) = column(X^⊤) data(y)")
FORMULA = math(r"optimum(hat(β)) = \(column(X^⊤ X)\)^(-1) column(X^⊤) data(y)")
FORCE, TORQUE = (tint(colour, name) for name, colour in PULLS)
E, X, GRAM = math("residual(e)"), math("column(x)"), math("column(X^⊤ X)")
ROUNDED = "Numbers are rounded."


def derivation(part: int) -> list[str]:
    """The loss, differentiated with respect to one coefficient, step by step."""
    (name, colour), inner, weight = PULLS[part], ("1", "column(x)")[part], ("", "column(x)")[part]
    derivative, total = f"(∂ residual(L))/(∂ fit(β_{part}))", f"∑ {weight} residual(e)"
    chain, tidied = f"{derivative} = 1/n ∑ 2 {MISS} (-{inner})", f"{derivative} = -2/n thin {total}"
    named = f"{derivative} = -2/n thin underbrace({total}, {colour}(script(#text(1.3em)[{name}])))"
    return [math(f"display({step})") for step in (chain, tidied, named, f"{named} = 0")]


class NormalEquations(Lesson):
    """Balance the residuals like springs, and arrive at the formula for the best line."""

    title = "The normal equations"
    order = 2

    guess: Annotated[tuple[float, float] | None, "an intercept and slope, in the units shown, to try too"] = (
        None
    )

    def setup(self) -> None:
        self.table = table = workable(self.data, self.data)
        self.balance = balance = Balance.of(table.fit)
        self.line = Signal(balance.optimum)
        self.hinged, unhinged = balance.rescaling.from_original, balance.rescaling.to_original
        self.sheet = sheet = TableSheet(self.stage, table, lambda: unhinged(self.line())).shown()

        x, y, (first, second, third) = table.x[:, 0], table.y, sheet.trio
        self.working = Working(self.stage, x - balance.hinge, y)
        self.pairs = [line_through(x[rows], y[rows]) for rows in ([first, second], [first, third])]
        slope, swing = LineSums.of(x, y).slope_through_origin, 0.45 * np.abs(y).max() / np.abs(x).max()
        self.pinned = np.array([(0, slope - swing), (0, slope + swing), (0, slope)])
        self.free = np.array(
            [unhinged(balance.moved(0.6, -0.4)), lerp(self.pinned[2], table.fit.coefficients, 0.9)]
        )
        sheet.expect(np.vstack([self.pinned, self.free, *self.pairs]))

        self.matrices = beside_matrices(self.layout, sheet.has_room)
        self.plot = SpringPlot(
            self.stage, self.matrices[1], workable(self.drawn, self.data), balance, self.line
        )
        self.loss = Readout(
            "loss", lambda: self.plot.balance().loss(self.line()), "residual", balance.y_spread**2 / 10
        )
        self.wrong = unhinged(self.plot.held) if self.guess is None else np.array(self.guess)
        with np.errstate(over="ignore", invalid="ignore"):
            if not balance.loss(self.hinged(self.wrong)) < 1e4 * balance.y_spread**2:
                raise UserError(
                    "guess is too far from the rows to draw. Give an intercept and slope nearer to them."
                )

    def small_print(self, words: str = "", *, hinged: bool = True) -> None:
        notes, name = [words], self.table.x_names[0]
        if len(self.data.x_names) > 1:
            notes.append("Only the first predictor is used.")
        if hinged and self.balance.hinge:
            shifted = f"{short_name(name, 26)} {signed(-self.balance.hinge, 12)}"
            notes.append(f"Here {X} stands for {shifted}.")
        elif name != self.data.x_names[0]:
            notes.append(f"{X} is {name}.")
        self.note(" ".join(notes).strip())

    @beat
    def design_matrix(self) -> None:
        """The table becomes y ≈ Xβ, and a column of ones frees the line from the origin."""
        plot, sheet, box, rows = self.plot.shown(), self.sheet, self.matrices[0], self.plot.rows
        self.say("Is there a formula that turns a table into its best line?")
        self.small_print(hinged=False)
        self.play(sheet.as_table(box), draw(plot.points), run_time=2.0)

        self.say(f"With a slope alone, the {tint('fit', 'line')} is pinned to the origin.")
        self.show_formula(math("fit(hat(y)) = fit(β_1) column(x)"))
        self.line.set(self.hinged(self.pinned[0]))
        origin, wide = (
            plot.origin(),
            plot.zoom(span(np.append(rows.x, 0), 0.1), span(np.append(rows.y, 0), 0.16)),
        )
        self.play(sheet.as_model(box, ones=False), wide, run_time=1.2)
        self.play(draw(plot.model), show(origin), run_time=0.6)
        self.play(self.line.through(*self.hinged(self.pinned[1:])), run_time=2.2)

        self.say(f"A {tint('column', 'column of ones')} adds an intercept, and sets the line free.")
        self.show_formula(
            math("fit(hat(y)) = fit(β_0) column(bold(1)) + fit(β_1) column(x) = column(X) fit(β)")
        )
        self.play(sheet.as_model(box, ones=True), run_time=1.1)
        self.origin = [*origin, sheet.band(sheet.around(sheet.ones), "column")]
        self.play(show(self.origin).during(0, 0.3), self.line.through(*self.hinged(self.free)), run_time=2.4)

    @beat
    def three_rows(self) -> None:
        """Two rows can be satisfied, and three cannot."""
        plot, sheet = self.plot, self.sheet
        self.say(f"Each row leaves a residual {E}. A line can hit two points.")
        self.small_print(ROUNDED, hinged=False)
        self.show_formula(math("data(y) = column(X) fit(β) + residual(e)"))
        self.play(
            sheet.as_model(self.matrices[0], ones=True, residuals=True),
            plot.zoom(),
            hide(self.origin).during(0, 0.2),
            run_time=1.2,
        )
        self.singled = [self.single_out(row) for row in sheet.trio]
        self.play(fade(0.35, plot.points), show(*self.singled[:2]), run_time=0.6)
        self.play(self.line.to(self.hinged(self.pairs[0])), run_time=1.6)
        instead = f"So minimise the {tint('residual', 'loss')}: the mean of {math('residual(e)^2')}."
        if self.satisfies(sheet.trio[2]):
            self.say(f"Here a third fits too, but that is rare. {instead}")
        else:
            self.say(f"Hit a third, and you miss another. {instead}")
        self.play(show(self.singled[2]), run_time=0.8)
        self.play(self.line.to(self.hinged(self.pairs[1])).during(0.25, 1), run_time=2.6)

    def satisfies(self, row: int) -> bool:
        miss = self.table.y[row] - self.plot.predict(self.line, self.table.x[[row]])[0]
        return bool(abs(miss) < 1e-6 * self.balance.y_spread)

    def single_out(self, row: int) -> list[Mark]:
        met = Derived(lambda: self.satisfies(row))

        def colour() -> Role:
            return "fit" if met() else "residual"

        ring = self.plot.ring(
            self.table.x[row, 0], self.table.y[row], lambda: "hit" if met() else "miss", colour
        )
        return [*ring, *self.sheet.light_row(row, colour)]

    @beat
    def springs(self) -> None:
        """The two derivatives of the loss are the force and the torque of springs."""
        plot, (box, beside), steps = self.plot, beside_formulas(self.layout), [derivation(0), derivation(1)]
        self.show_formula(f"{tint('residual', 'loss')} {math(LOSS)}")
        self.small_print("" if plot.has_every_spring else "Only some springs are drawn.")
        size = min(box.width / 16, box.height / 8)  # at which the longest and the tallest steps fit
        self.steps = [
            Text(self.stage, steps[k][0], half, size=size) for k, half in enumerate(box.rows(1, 1, gap=8))
        ]

        def advance(step: int) -> Tween:
            return self.steps[0].morph(steps[0][step]) & self.steps[1].morph(steps[1][step])

        self.say("The chain rule gives the loss’s derivative for each coefficient.")
        ready = plot.box.to(beside) & self.line.to(plot.held) & show(plot.points)
        self.play(hide(self.sheet, *self.singled).during(0, 0.3), ready.during(0.2, 1), run_time=1.0)
        self.play(show(self.steps).during(0, 0.25), draw(plot.springs), run_time=2.4)
        self.play(advance(1), run_time=1.3)
        if self.balance.hinge:
            self.say(f"From here on, {X} is measured from {number(self.balance.hinge, 12)}.")
            self.play(draw(plot.hinge))

        self.say(
            f"Each residual is a spring, with force {E} and {TORQUE} {math('column(x) residual(e)')} about {X} = 0."
        )
        spring, lever = plot.one_spring()
        self.play(
            fade(0.15, plot.points), hide(plot.springs), draw(*spring), plot.coiled.to(1.0), run_time=1.6
        )
        self.play(draw(*lever).during(0.3, 1), run_time=2.0)

        self.say(f"The sums are the total {FORCE} and {TORQUE}. At the lowest loss, both are zero.")
        self.readouts(self.pull(0), self.pull(1), self.loss)
        totals = draw(*plot.forces, *plot.names) & show(plot.points, plot.springs)
        self.play(hide(spring, lever).during(0, 0.3), totals, advance(2), run_time=1.3)
        self.wait(0.8)
        self.play(plot.release(self.balance.optimum), hide(plot.names).during(0, 0.1), run_time=3.4)
        self.play(advance(3), run_time=0.5)

    def pull(self, part: int) -> Readout:
        return Readout(
            PULLS[part][0], lambda: self.plot.pull()[part], PULLS[part][1], self.plot.strongest[part]
        )

    @beat
    def normal(self) -> None:
        """With no force and no torque, the vector of residuals is perpendicular to both columns."""
        self.main, self.side = self.layout.body.split(0.5, 0.5)
        self.view = view = Upright(self.stage, self.main, self.balance, self.line)
        self.say(f"Now see all the residuals as one arrow, {E}.")
        self.small_print(f"A 3D slice of {self.table.n:,} dimensions.")
        self.show_formula(DOTTED)
        arrive = show(view) & self.line.to(view.leaning) & self.plot.box.to(self.side)
        self.play(hide(self.steps).during(0, 0.35), arrive.during(0.35, 1), run_time=1.2)
        self.say(f"With no force or torque, {E} is perpendicular, or normal, to both columns.")
        self.play(self.line.to(self.balance.optimum), self.flourish(view.turn(-20)), run_time=2.6)
        self.play(draw(*view.right_angles), run_time=0.6)

    @beat
    def crossing(self) -> None:
        """Each condition is a straight track of coefficients, and they cross at the lowest loss."""
        self.map = chart = BalanceMap(self.stage, self.main, self.plot.balance, self.line)
        self.say("On this map a dot is a whole line, and a ring joins equal losses.")
        self.small_print()
        self.play(hide(self.view), run_time=0.7)
        self.play(show(chart, chart.contours).during(0, 0.6), self.line.to(chart.on_ring(0)).during(0.3, 1))
        self.play(chart.circle(), run_time=2.7)
        self.say(f"Lines with no {FORCE} form one track, and those with no {TORQUE} another.")
        for part in (0, 1):
            self.play(chart.along(part, SWEEP), run_time=0.5)
            self.play(*chart.trace(part), run_time=1.9)
        self.play(chart.along(1, 0), show(chart.crossing).during(0.6, 1), run_time=1.0)

    @beat
    def stack(self) -> None:
        """The two conditions become one matrix equation, filled in row times column."""
        working, plot, layout = self.working, self.plot, self.layout
        # Where there is room, the map stays beside the algebra.
        inset, beside = layout.body.split(0.4, 0.6) if layout.is_wide else (self.main, self.side)
        self.board = beside if layout.is_wide or layout.body.height > layout.body.width else layout.body
        self.say(f"To find where they cross, split each sum and move {math('data(y)')} across.")
        self.readouts()
        conditions, *terms, stacked = working.stacking(self.board)
        gone = hide(plot, plot.forces, plot.springs) & fade(self.board is beside, self.map)
        self.play(gone, self.map.box.to(inset), conditions, run_time=0.6)
        self.play(show(working).during(0, 0.4), run_time=1.2)
        for term in terms:
            self.play(term.during(0, 0.7), run_time=1.4)
        self.say("Stacked up, these are the normal equations.")
        self.small_print("Due to Legendre (1805) and Gauss (1809).")
        self.show_formula(NORMAL)
        self.play(stacked, run_time=1.9)

        transposed = f"{math('column(X^⊤)')} is {math('column(X)')} on its side"
        self.say(f"{transposed}. Row times column sums over all {count(self.table.n, 'point')}.")
        self.small_print(ROUNDED)
        self.play(hide(self.map).during(0, 0.3), working.as_product(layout.body), run_time=1.2)
        self.pointer = working.pointer()
        self.meanwhile(show(self.pointer))
        for row, column in np.ndindex(2, 3):
            self.play(*working.multiply(row, column), run_time=0.5 if row else 0.8)

    @beat
    def invert(self) -> None:
        """The 2 × 2 inverse, worked in the table's numbers, lands on the crossing."""
        working, chart = self.working, self.map
        board = self.board if working.has_room_to_invert(self.board) else self.layout.body
        system, found, worked, solved = working.inverting(board)
        self.say(f"Its determinant is not zero, so {GRAM} has an inverse.")
        self.play(hide(self.pointer).during(0, 0.2), system, run_time=1.1)
        self.play(found, fade(board is not self.layout.body, chart), run_time=1.1)
        self.say(f"Multiply by the inverse, to get the best line {math('optimum(hat(β))')}.")
        self.show_formula(FORMULA)
        self.play(worked, run_time=1.8)
        self.play(solved, hide(chart.crossing[1]), run_time=0.9)
        chart.answer.set("({}, {})".format(*working.coefficients(working.sums.solution)))
        self.play(show(chart.crossing[1]), run_time=0.5)
        self.wait(0.4)

    @beat
    def check(self) -> None:
        """The hand-made line lies on the library's, and beside a wrong one."""
        plot, hand, library = self.plot, self.working.sums.solution, self.table.fit.coefficients
        self.say("A library usually avoids the inverse, but finds the same line.")
        intercept, slope = self.working.coefficients(self.balance.rescaling.to_original(hand))
        slope = f"− {slope[1:]}" if slope.startswith("−") else f"+ {slope}"
        name = short_name(name) if len(name := self.table.x_names[0]) <= 16 else math("x")
        self.show_formula(tint("fit", f"{math('hat(y)')} = {intercept} {slope} × {name}"))
        self.small_print(
            "The shift is undone, which changes only the intercept." * bool(self.balance.hinge), hinged=False
        )
        self.line.set(hand)
        plot.box.set(self.layout.body)
        self.play(hide(self.working, self.map).during(0, 0.5), show(plot).during(0.5, 1), run_time=0.9)
        self.others = plot.others(library, self.wrong)
        self.play(draw(*self.others[:3]), run_time=1.6)
        guessed = self.balance.loss(self.hinged(self.wrong))
        self.readouts(self.loss, Readout("a guess’s loss", lambda: guessed))
        self.play(draw(*self.others[3:]), run_time=1.0)

    @beat
    def squeeze(self) -> None:
        """With the x values squeezed together, the two tracks merge and no answer is best."""
        plot, chart = self.plot, self.map
        self.say("Can it fail? Slide the points together, and the tracks merge.")
        self.show_formula(FORMULA)
        self.small_print("Each row keeps its residual.")
        self.readouts(Readout("determinant", lambda: plot.balance().determinant), self.loss)
        chart.box.set(self.main)
        self.play(hide(self.others, chart.crossing).during(0, 0.4), plot.box.to(self.side), run_time=0.7)
        self.play(show(chart, plot.springs, plot.squeezed), hide(plot.points), run_time=0.5)
        # The tracks' angle goes with the square of the spread, so this closes them evenly.
        self.play(plot.squeeze.to(0.0, lambda start, _, amount: start * (1 - amount) ** 0.6), run_time=3.1)
        self.say(f"The formula needs {X} to vary. Here, all these lines are equally good.")
        self.show_formula(f"{GRAM} has no inverse")
        self.play(chart.along(0, 0.8), show(plot.fan(chart.steepest)), run_time=1.6)
        self.play(chart.along(0, -0.4), run_time=2.6)
