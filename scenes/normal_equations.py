"""From a table to the formula for its best line. Render it with `manim render scenes/normal_equations.py`."""

from typing import Annotated

import numpy as np

from ols_core.arrays import Floats
from ols_core.balance import Balance, line_through
from olsanim.errors import UserError
from olsanim.stage.kit import (
    Derived, Lesson, Mark, Readout, Role, Signal, Text, Tween,
    beat, count, draw, fade, hide, lerp, math, short_name, show, signed, span, tint,
)  # fmt: skip
from olsanim.stage.panels.balance_map import SWEEP, BalanceMap
from olsanim.stage.panels.springs import PULLS, SpringPlot, beside_formulas, beside_matrices
from olsanim.stage.panels.table_sheet import workable
from olsanim.stage.panels.working import Working

MISS = "(data(y) - fit(β_0) - fit(β_1) column(x))"
LOSS = f"residual(L) = 1/n ∑ {MISS}^2"
NORMAL = math("column(X^⊤) residual(e) = 0 quad ⟺ quad column(X^⊤ X) fit(β) = column(X^⊤) data(y)")
FORCE, TORQUE = (tint(colour, name) for name, colour in PULLS)
E, X = math("residual(e)"), math("column(x)")


def derivation(part: int) -> list[str]:
    """The loss, differentiated with respect to one coefficient, step by step."""
    (name, colour), inner, weight = PULLS[part], ("1", "column(x)")[part], ("", "column(x)")[part]
    derivative, total = f"(∂ residual(L))/(∂ fit(β_{part}))", f"∑ {weight} residual(e)"
    chain, tidied = f"{derivative} = 1/n ∑ 2 {MISS} (-{inner})", f"{derivative} = -2/n thin {total}"
    named = f"{derivative} = -2/n thin underbrace({total}, {colour}(script(#text(1.3em)[{name}])))"
    return [math(f"display({step})") for step in (LOSS, chain, tidied, named, f"{named} = 0")]


class NormalEquations(Lesson):
    """Balance the residuals like springs, and arrive at the formula for the best line."""

    title = "The normal equations"
    formula = math("fit(hat(y)) = fit(β_1) column(x)")
    order = 2

    guess: Annotated[tuple[float, float] | None, "an intercept and slope, in the units shown, to try too"] = None

    def setup(self) -> None:
        self.table = table = workable(self.data, self.data)
        self.balance = balance = Balance.of(table.fit)
        self.line = Signal(balance.optimum)
        self.hinged, unhinged = balance.rescaling.from_original, balance.rescaling.to_original
        self.sheet = sheet = Working(self.stage, table, lambda: unhinged(self.line())).shown()

        x, y, (first, second, third) = table.x[:, 0], table.y, sheet.trio
        self.pairs = [line_through(x[rows], y[rows]) for rows in ([first, second], [first, third])]
        slope, swing = sheet.sums.slope_through_origin, 0.45 * np.abs(y).max() / np.abs(x).max()
        self.pinned = np.array([(0, slope - swing), (0, slope + swing), (0, slope)])
        self.free = np.array([unhinged(balance.moved(0.6, -0.4)), lerp(self.pinned[2], table.fit.coefficients, 0.9)])
        sheet.expect(np.vstack([self.pinned, self.free, *self.pairs]))

        self.matrices, self.words = beside_matrices(self.layout, sheet.has_room), beside_formulas(self.layout)
        self.plot = SpringPlot(self.stage, self.matrices[1], workable(self.drawn, self.data), balance, self.line)
        self.loss = Readout("loss", lambda: self.plot.balance().loss(self.line()), "residual", balance.y_spread**2 / 10)
        self.wrong = unhinged(self.plot.held) if self.guess is None else np.array(self.guess)
        with np.errstate(over="ignore", invalid="ignore"):
            if not balance.loss(self.hinged(self.wrong)) < 1e4 * balance.y_spread**2:
                raise UserError("guess is too far from the rows to draw. Give an intercept and slope nearer to them.")

    def small_print(self, words: str = "", *, hinged: bool = False) -> None:
        notes, name, hinge = [words], self.table.x_names[0], self.balance.hinge
        if len(self.data.x_names) > 1:
            notes.append("Only the first predictor is used.")
        if hinged and hinge:
            shifted = f"{short_name(name, 26)} {signed(-hinge, 12)}"
            notes.append(f"To fit the picture, {X} and the coefficients are those of {shifted}.")
        elif name != self.data.x_names[0]:
            notes.append(f"{X} is {name}.")
        self.note(" ".join(notes).strip())

    @beat
    def design_matrix(self) -> None:
        """The table becomes y ≈ Xβ, and a column of ones frees the line from the origin."""
        plot, sheet, box, rows = self.plot.shown(), self.sheet, self.matrices[0], self.plot.rows
        self.say("Is there a formula that turns a table into its best line?")
        self.small_print()
        self.play(sheet.as_table(box), draw(plot.points), run_time=2.0)

        self.say(f"Write its columns as vectors. A slope alone pins the {tint('fit', 'line')} to the origin.")
        self.line.set(self.hinged(self.pinned[0]))
        origin, wide = plot.origin(), plot.zoom(span(np.append(rows.x, 0), 0.1), span(np.append(rows.y, 0), 0.16))
        self.play(sheet.as_model(box, ones=False), wide, run_time=1.6)
        self.play(draw(plot.model), show(origin), run_time=0.8)
        self.play(self.line.through(*self.hinged(self.pinned[1:])), run_time=2.2)

        self.say(f"A {tint('column', 'column of ones')} adds an intercept, and sets the line free.")
        self.show_formula(math("fit(hat(y)) = fit(β_0) column(bold(1)) + fit(β_1) column(x) = column(X) fit(β)"))
        self.play(sheet.as_model(box, ones=True), run_time=1.1)
        self.origin = [*origin, sheet.band(sheet.around(sheet.ones), "column")]
        self.play(show(self.origin).during(0, 0.3), self.line.through(*self.hinged(self.free)), run_time=2.4)

    @beat
    def three_rows(self) -> None:
        """Two rows can be satisfied, and three cannot."""
        plot, sheet = self.plot, self.sheet
        self.say(f"Each row leaves a residual {E}. A line can make two zero.")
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

        ring = self.plot.ring(self.table.x[row, 0], self.table.y[row], lambda: "hit" if met() else "miss", colour)
        return [*ring, *self.sheet.light_row(row, colour)]

    @beat
    def springs(self) -> None:
        """The two derivatives of the loss are the force and the torque of springs."""
        plot, (box, beside), steps = self.plot, self.words, [derivation(0), derivation(1)]
        self.say("At its lowest, the loss is level. The chain rule gives its two derivatives.")
        self.show_formula(f"{tint('residual', 'loss')} {math(LOSS)}")
        self.small_print("" if plot.has_every_spring else "Only some springs are drawn.", hinged=True)
        size = min(box.width / 16, box.height / 8)  # at which the longest and the tallest steps fit
        self.steps = [Text(self.stage, steps[0][0], half, size=size) for half in box.rows(1, 1, gap=8)]

        def advance(step: int) -> Tween:
            return self.steps[0].morph(steps[0][step]) & self.steps[1].morph(steps[1][step])

        ready = plot.box.to(beside) & self.line.to(plot.held) & show(plot.points)
        self.play(hide(self.sheet, *self.singled).during(0, 0.3), ready.during(0.2, 1), run_time=1.1)
        self.play(show(self.steps), draw(plot.springs), run_time=0.8)
        self.play(advance(1).during(0.15, 0.55), run_time=3.4)
        self.play(advance(2), run_time=1.4)

        self.say(f"See a residual as a spring. Its force is {E}, and its {TORQUE} is {X} times {E}.")
        spring, lever = plot.one_spring()
        self.play(fade(0.15, plot.points), hide(plot.springs), draw(*spring), plot.coiled.to(1.0), run_time=1.6)
        self.play(draw(*lever).during(0.3, 1), run_time=2.0)

        self.say(f"The sums are the total {FORCE} and {TORQUE}. Let go, and both settle at zero.")
        self.readouts(self.pull(0), self.pull(1), self.loss)
        totals = draw(*plot.forces, *plot.names) & show(plot.points, plot.springs)
        self.play(hide(spring, lever).during(0, 0.3), totals, advance(3), run_time=1.5)
        self.wait(1.5)
        self.play(plot.release(self.balance.optimum), hide(plot.names).during(0, 0.1), run_time=4.0)
        self.play(advance(4), run_time=0.6)

    def pull(self, part: int) -> Readout:
        return Readout(PULLS[part][0], lambda: self.plot.pull()[part], PULLS[part][1], self.plot.strongest[part])

    @beat
    def crossing(self) -> None:
        """Each condition is a straight track of coefficients, and they cross at the lowest loss."""
        box, self.side = self.layout.body.split(0.5, 0.5)
        self.map = chart = BalanceMap(self.stage, box, self.plot.balance, self.line)
        self.say("On this map a dot is a whole line, and a ring joins lines of equal loss.")
        self.play(hide(self.steps).during(0, 0.4), self.plot.box.to(self.side).during(0.3, 1), run_time=0.7)
        self.play(show(chart, chart.contours).during(0, 0.6), self.line.to(chart.on_ring(0)).during(0.3, 1))
        self.play(chart.circle(), run_time=3.2)
        self.say(f"One track has no {FORCE}, another no {TORQUE}. They cross at the {tint('optimum', 'lowest loss')}.")
        for part in (0, 1):
            self.play(chart.along(part, SWEEP), run_time=0.6)
            self.play(*chart.trace(part), run_time=2.4)
        self.play(chart.along(1, 0), show(chart.crossing).during(0.6, 1), run_time=1.0)

    @beat
    def stack(self) -> None:
        """The two conditions become one matrix equation, filled in row times column."""
        sheet, plot, tall = self.sheet, self.plot, self.layout.is_tall
        self.board = self.matrices[0] if tall else self.layout.body
        self.say(f"Set both to zero. Split each sum, and move the {math('data(y)')} terms across.")
        self.small_print(f"The shift is undone: {math('β_0')} is now the height at 0." if self.balance.hinge else "")
        self.readouts()
        conditions, expanded, moved, stacked = sheet.stacking(self.board)
        self.play(hide(self.map, plot.forces, plot.springs, [] if tall else [plot]), conditions, run_time=0.4)
        self.play(show(sheet).during(0, 0.25), run_time=1.8)
        self.play(expanded.during(0, 0.5), run_time=2.2)
        self.play(moved.during(0, 0.7), run_time=2.2)
        self.say(f"The normal equations: {E} is normal, or perpendicular, to each column of {math('column(X)')}.")
        self.small_print("Due to Legendre (1805) and Gauss (1809).")
        self.show_formula(NORMAL)
        self.play(stacked.during(0.3, 1), run_time=2.6)

        self.say(f"Each entry is a row times a column: a sum over all {count(self.table.n, 'row')}.")
        self.small_print("Numbers are shown rounded.")
        self.play(sheet.as_product(self.board), run_time=1.2)
        self.pointer = sheet.pointer()
        self.meanwhile(show(self.pointer))
        for row, column in np.ndindex(2, 3):
            self.play(*sheet.multiply(row, column), run_time=0.7 if row else 0.9)

    @beat
    def invert(self) -> None:
        """The 2 × 2 inverse, worked in the table's numbers."""
        system, asked, found, worked, solved = self.sheet.inverting(self.board)
        self.say(f"Invert, to find the best coefficients {math('optimum(hat(β))')}.")
        self.play(hide(self.pointer).during(0, 0.2), system, run_time=1.1)
        self.show_formula(math(r"optimum(hat(β)) = \(column(X^⊤ X)\)^(-1) column(X^⊤) data(y)"))
        self.play(asked.during(0.25, 1), run_time=1.6)
        self.say("Swap the diagonal, negate the rest, and divide by the determinant.")
        self.play(found.during(0, 0.75), run_time=1.4)
        self.play(worked.during(0, 0.8), run_time=2.2)
        self.play(solved.during(0, 0.7), run_time=1.4)

    @beat
    def check(self) -> None:
        """The hand-made line lies on the library's, and beside a wrong one."""
        plot, hand, library = self.plot, self.sheet.sums.solution, self.table.fit.coefficients
        self.say("Libraries usually take a safer route, with no inverse, to the same line.")
        name = "first try" if self.guess is None else "a guess"
        lines: list[tuple[str, Role, Floats]] = [
            ("by hand", "fit", hand),
            ("library", "optimum", library),
            (name, "rival", self.wrong),
        ]
        table = self.sheet.as_comparison(self.words[0], lines, self.balance)
        self.line.set(self.hinged(hand))
        self.play(table, plot.box.to(self.words[1]), show(plot).during(0.8, 1), run_time=1.4)
        self.others = plot.others(library, self.wrong, name)
        self.play(draw(*self.others[:3]), run_time=1.6)
        self.play(draw(*self.others[3:]), run_time=1.2)

    @beat
    def squeeze(self) -> None:
        """With the x values squeezed together, the two tracks merge and no answer is best."""
        plot, chart = self.plot, self.map
        self.say("Slide the points together along the line: the tracks close like scissors.")
        self.small_print("Each row keeps its residual.", hinged=True)
        self.readouts(Readout("determinant", lambda: plot.balance().determinant), self.loss)
        self.play(
            hide(self.sheet, self.others, chart.crossing).during(0, 0.4),
            plot.box.to(self.side).during(0.3, 1),
            run_time=0.8,
        )
        self.play(show(chart, plot.springs, plot.squeezed), hide(plot.points), run_time=0.6)
        # The tracks' angle goes with the square of the spread, so this closes them evenly.
        self.play(plot.squeeze.to(0.0, lambda start, _, amount: start * (1 - amount) ** 0.6), run_time=3.4)
        self.say("At determinant zero, all these lines are equally good: no unique answer.")
        self.show_formula(f"{math('column(X^⊤ X)')} has no inverse")
        self.play(chart.along(0, 0.8), show(plot.fan(chart.steepest)), run_time=1.6)
        self.play(chart.along(0, -0.4), run_time=2.6)
