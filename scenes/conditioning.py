"""Nearly parallel columns, and the digits that they cost.

Render it with `manim render scenes/conditioning.py`.
"""

from typing import Annotated

import msgspec
import numpy as np
from olsanim.scenes.figures.conditioning.accuracy import (
    NORMAL_EQUATIONS,
    QR,
    CosineStrip,
    DigitChart,
    DigitSeries,
    SolvedPlot,
)
from olsanim.scenes.figures.conditioning.columns import COLUMN_NAMES, ColumnAngleView, ColumnScatter
from olsanim.scenes.figures.conditioning.magnified_angle import MagnifiedAngle
from olsanim.scenes.figures.conditioning.remedies import REMEDIES, RemedyCard
from olsanim.scenes.figures.conditioning.valley import JIGGLE, JIGGLE_CIRCLE, ValleyView

from ols_core.formulas import unit_vectors
from ols_core.lessons.conditioning import (
    CollinearPair,
    ShiftExperiment,
    SolverTrial,
    condition_at,
    correlation_at,
)
from ols_core.singular import round_near
from olsanim.stage.kit import (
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
    beat,
    count,
    draw,
    geometric,
    hide,
    lerp,
    math,
    number,
    show,
    tint,
)

X = math("X")
Y = math("y")
Y_HAT = math("fit(hat(y))")
GRAM = math("X^⊤ X")
KAPPA = math("κ")
NORMAL = NORMAL_EQUATIONS.tinted
GRAM_MATRIX = math('X^⊤ X = n display(mat(delim: "[", 1, column(cos θ); column(cos θ), 1))')
CONDITIONS = np.logspace(0, 10, 31)
MOST_ROWS = 1000


def step_to(index: Signal[int], last: int) -> Tween:
    """Go from one measured trial to the next, with nothing in between."""
    return index.to(last, lambda start, end, amount: round(lerp(start, end, amount))).steadily()


def verdict(trial: SolverTrial) -> str:
    """How the two solvers fare in a trial."""
    normal = trial.normal_equations
    on_qr = f"{QR.tinted} keeps {count(trial.qr.digits, 'digit')} of the slope."
    if not normal.has_answer:
        return f"The {NORMAL} now give no answer. {on_qr}"
    if normal.is_visibly_wrong:
        return f"The {NORMAL} now draw a wrong line. {on_qr}"
    return f"The {NORMAL} now keep {count(normal.digits, 'digit')}. {on_qr}"


class Conditioning(Lesson):
    """Close the angle between two columns, and see the answer wobble and the solvers part."""

    title = "When the roads part"
    formula = math("fit(hat(y)) = fit(β_1) thin column(x_1) + fit(β_2) thin column(x_2)")
    order = 8

    angle: Annotated[
        float, msgspec.Meta(ge=3, le=30), "between the columns when y is jiggled, in degrees"
    ] = 8.0
    seed: Annotated[Seed, "for the noise that tells the two columns apart"] = 0

    def setup(self) -> None:
        self.rows = self.data.sample(MOST_ROWS).first_predictor()
        self.narrow = float(np.radians(self.angle))
        self.pair = CollinearPair.of(self.rows.x[:, 0], self.rows.y, seed=self.seed, lean=self.narrow / 3)
        self.pair_angle = Signal(np.pi / 2)
        self.shown_angle = Switch[float](self.pair_angle)
        self.jiggle_turns = Signal(0.0)
        self.jiggle_size = Signal(0.0)

        self._make_collinear_figures()
        self.chart = DigitChart(self.stage, self.layout.body, CONDITIONS, self.pair.digits(CONDITIONS))
        self._make_shift_figures()
        self._make_readouts()
        self.standing_note(self.rows_used_note(self.rows.n))

    def _make_collinear_figures(self) -> None:
        self.left, right = self.layout.body.split(0.55, 0.45)
        if self.left.width > self.left.height:
            scatter, arrows = self.left.columns(1.15, 1, gap=Gap.WIDER)
        else:
            scatter, arrows = self.left.rows(1, 1)
        self.scatter = ColumnScatter(self.stage, scatter, self.pair, self.pair_angle)
        self.columns = ColumnAngleView(self.stage, arrows, self.pair_angle)
        self.bowl = ValleyView(self.stage, right, self.pair, self.pair_angle, narrow=self.narrow)
        jiggle = Derived(lambda: self.jiggle_size() * unit_vectors(2 * np.pi * self.jiggle_turns()))
        self.beta = Derived(lambda: self.pair.refit(self.pair_angle(), jiggle(), penalty=self.bowl.penalty()))

    def _make_shift_figures(self) -> None:
        self.experiment = ShiftExperiment.of(self.rows.x[:, 0], self.rows.y)
        self.shift_index = Signal(0)
        self.trial = Switch[SolverTrial](lambda: self.experiment.trials[self.shift_index()])
        self.column_name = Signal(math("x + c"))
        main, side = self.layout.body.split(0.62, 0.38)
        self.solved = SolvedPlot(self.stage, main, self.rows, self.trial)
        self.angle_to_ones = MagnifiedAngle(
            self.stage,
            side,
            self.shown_angle,
            opening_name=self.column_name,
            level_name=math("bold(1)"),
            widest=np.pi / 2,
        )

    def _make_readouts(self) -> None:
        self.angle_readout = Readout(
            f"angle {math('θ')} (°)", lambda: number(np.degrees(self.shown_angle()), 2), like="8.8×10⁻⁸"
        )
        self.condition_readout = Readout(
            f"{KAPPA} of {X}", lambda: number(condition_at(self.shown_angle())), like="8.88×10⁸"
        )
        self.beta_readouts = [
            Readout(math("β_1"), lambda: self.beta()[0], "fit", like=1.0),
            Readout(math("β_2"), lambda: self.beta()[1], "fit", like=1.0),
        ]
        self.digit_readouts = [
            Readout(
                NORMAL_EQUATIONS.name,
                lambda: count(self.trial().normal_equations.digits, "digit"),
                NORMAL_EQUATIONS.colour,
                like="16 digits",
            ),
            Readout(QR.name, lambda: count(self.trial().qr.digits, "digit"), QR.colour, like="16 digits"),
        ]

    @beat
    def closing(self) -> None:
        """As the angle between two columns closes, the bowl becomes a valley."""
        bowl = self.bowl
        self.say(f"What if two {tint('column', 'columns')} of {X} say nearly the same thing?")
        self.note(f"Simulated from {self.x_name} and noise. The columns and {Y} are standardised.")
        bowl.turn(14, 42).finish()
        self.play(show(self.scatter, self.columns), draw(self.columns.arrows), run_time=Duration.MEDIUM)
        self.play(
            show(bowl, bowl.contours, bowl.optimum).during(0, 0.4),
            draw(bowl.surface),
            run_time=Duration.MEDIUM,
        )

        self.say("Each column is an arrow. The cosine of their angle is their correlation.")
        correlation = Readout("correlation", lambda: correlation_at(self.pair_angle()), like=1.0)
        self.readouts(correlation, self.angle_readout)
        self.play(self.pair_angle.to(np.pi / 4).during(0.2, 1), run_time=Duration.LONGER)

        self.say(f"As the angle closes, the {tint('surface', 'bowl')} of the loss becomes a long valley.")
        self.play(
            self.pair_angle.to(self.narrow, geometric),
            self.flourish(bowl.turn(30, 36)),
            run_time=Duration.LONGER,
        )

    @beat
    def jiggle_y(self) -> None:
        """A small change of y hardly moves the predictions, and throws the coefficients along the valley."""
        self._trace_the_orbit()
        self._measure_the_orbit()

    def _trace_the_orbit(self) -> None:
        bowl = self.bowl
        columns = self.columns
        self.say(
            f"Jiggle {Y} a little. The prediction {Y_HAT} moves as little, but the coefficients swing far."
        )
        self.readouts(*self.beta_readouts)
        combination = columns.combination(self.beta, self.pair.fitted + JIGGLE_CIRCLE)
        widen = columns.box.to(self.left) & columns.make_room_for(self.pair.refit(self.narrow, JIGGLE_CIRCLE))
        self.play(
            hide(self.scatter, bowl.surface, columns.wedge).during(0, 0.3),
            widen.during(0.3, 1),
            bowl.from_above(),
            run_time=Duration.MEDIUM,
        )
        self.play(
            show(combination, bowl.best, bowl.marker(self.beta, raised=0.0)),
            hide(bowl.optimum, columns.arrows, columns.names),
            self.jiggle_size.to(JIGGLE),
            run_time=Duration.BRIEF,
        )
        self.play(self.jiggle_turns.to(1.0), draw(bowl.orbit), run_time=Duration.LONGER)

    def _measure_the_orbit(self) -> None:
        times = number(condition_at(self.narrow))
        self.say(
            f"They swing {times} times as far along the valley as across. "
            f"This is the condition number, {KAPPA}."
        )
        sensitivities = self.pair.sensitivities(self.narrow)
        along = number(JIGGLE * sensitivities.along)
        across = number(JIGGLE * sensitivities.across)
        self.show_formula(f"{math('κ =')} along ÷ across ≈ {along} ÷ {across}")
        self.readouts(*self.beta_readouts, self.condition_readout)
        self.play(
            self.jiggle_turns.to(2.25),
            draw(self.bowl.half_axes).during(0, 0.3),
            show(self.bowl.half_axis_names).during(0.2, 0.4),
            run_time=Duration.LONGEST,
        )

    @beat
    def penalise(self) -> None:
        """No solver cures collinearity; a penalty closes the ends of the valley."""
        bowl = self.bowl
        penalty = round_near(self.rows.n / 25)
        self.say(
            "No solver can stop this swing, "
            f"but a {tint('column', 'penalty')} on large coefficients can calm it."
        )
        self.show_formula(f"minimise {math('norm(y - X fit(β))^2 + column(λ) thin norm(fit(β))^2')}")
        self.note("Simulated. The best fit before the jiggle stands for the truth.")
        self.readouts(
            *self.beta_readouts, Readout(f"penalty {math('λ')}", bowl.penalty, "column", like=penalty)
        )
        bowl.window.set(bowl.window())  # the map holds still while the valley shortens
        self.play(
            hide(bowl.half_axes, bowl.half_axis_names), show(bowl.unpenalised_orbit), run_time=Duration.BRIEF
        )
        self.play(
            bowl.penalty.to(penalty, lambda _, end, amount: end * amount**2),
            self.jiggle_turns.to(3.25),
            show(bowl.unpenalised_name).during(0.4, 0.6),
            run_time=Duration.LONGER,
        )

        before = self.pair.sensitivities(self.narrow).along
        after = self.pair.sensitivities(self.narrow, penalty=penalty).along
        times = number(before / after, 2)
        self.say(f"The swing along the valley is {times} times smaller, but off centre. That is bias.")
        self.play(
            self.jiggle_turns.to(4.75),
            draw(bowl.bias).during(0.3, 0.6),
            show(bowl.bias_name).during(0.5, 0.7),
            run_time=Duration.LONGER,
        )

    @beat
    def lost_digits(self) -> None:
        """XᵀX holds the angle as a cosine, which squares the condition number and so loses digits fast."""
        above, below = self.layout.body.rows(0.66, 0.34)
        if self.layout.is_wide:
            angle_box, matrix_box = above.columns(0.6, 0.4)
        else:
            angle_box, matrix_box = above.rows(0.62, 0.38, gap=0)
        first, second = COLUMN_NAMES
        arrows = MagnifiedAngle(
            self.stage, angle_box, self.shown_angle, opening_name=first, level_name=second, widest=self.narrow
        )
        gram = Text(self.stage, GRAM_MATRIX, matrix_box, size=TextSize.LARGE)
        cosine = CosineStrip(self.stage, below, self.shown_angle)

        self.say(f"Rounding does harm too. The {NORMAL} see the angle only as a cosine, in {GRAM}.")
        self.show_formula(math("X^⊤ X hat(β) = X^⊤ y"))
        self.note(f"Simulated: the same two columns, with {math('n')} rows.")
        self.readouts(self.angle_readout, self.condition_readout)
        self.play(hide(self.columns, self.bowl), run_time=Duration.BRIEF)
        for figure in (arrows, gram, cosine):
            self.play(show(figure).during(0, 0.6), run_time=Duration.MEDIUM)
        self._divide_the_angle_by_tens()

        self.say(f"So forming {GRAM} squares {KAPPA}: each tenfold rise costs the {NORMAL} two digits.")
        self.show_formula(math("κ(X^⊤ X) = κ(X)^2"))
        self.note("Simulated, with no residuals. With large ones, QR and the SVD feel κ² too.")
        self.readouts()
        self.play(hide(arrows, gram, cosine).during(0, 0.5), show(self.chart).during(0.5, 1))
        self._plot_digits(self.chart.normal_equations)

    def _divide_the_angle_by_tens(self) -> None:
        self.say("Divide the angle by ten, and the cosine gains two nines. Soon its 16 digits run out.")
        self.show_formula(f"{math('cos θ ≈ 1 - θ^2 slash 2')}, in radians")
        divisions = Signal(0.0)
        self.shown_angle.set(lambda: self.narrow / 10 ** divisions())
        self.play(divisions.through(1.0, 2.0, 3.0), run_time=Duration.LONGER)
        self.play(divisions.to(8.0), run_time=Duration.LONG)
        self.wait(Duration.SHORT)

    def _plot_digits(self, series: DigitSeries) -> None:
        """Plot the measured digits, and then the rule of thumb."""
        self.play(series.plotted.to(1.0).steadily(), run_time=Duration.LONG)
        self.play(draw(series.rule), show(series.name), run_time=Duration.SHORT)
        self.wait(Duration.SHORT)

    @beat
    def factorise(self) -> None:
        """The cure for rounding: QR and the SVD never form XᵀX."""
        self.say(f"{QR.tinted} and the SVD never form {GRAM}, so they lose digits half as fast.")
        self._plot_digits(self.chart.factorisations)

    @beat
    def shift_x(self) -> None:
        """On the table itself, x is shifted by powers of ten until the 2 × 2 inverse draws a wrong line."""
        solved = self.solved
        shifts = self.experiment.shifts
        self.say(
            f"Even a plain line is at risk. Add a big number {math('c')} to {self.x_name}, as in a timestamp."
        )
        self.show_formula(math("column(X) = [column(bold(1) quad x + c)]"))
        self.note(
            self.first_predictor_note(), f"The axis omits {math('c')}. The 2 × 2 formula inverts {GRAM}."
        )
        self.play(hide(self.chart), run_time=Duration.BRIEF)
        self.shown_angle.set(lambda: self.trial().angle)
        shift = Readout(math("c"), lambda: number(shifts[self.shift_index()]), like="100,000")
        self.readouts(shift, *self.digit_readouts)
        self.play(show(solved, self.angle_to_ones), draw(solved.points), run_time=Duration.SHORT)
        self.play(
            draw(solved.normal_line, solved.qr_line),
            show(solved.names).during(0.6, 1),
            run_time=Duration.MEDIUM,
        )
        self.play(step_to(self.shift_index, len(shifts) // 5), run_time=Duration.LONG)

        self.say(f"The column {math('x + c')} becomes almost parallel to the column of ones.")
        self.play(step_to(self.shift_index, len(shifts) - 1), run_time=Duration.LONGER)

        self.say(verdict(self.trial()))
        if self.trial().trips_svd_cutoff:
            self.note(self.first_predictor_note(), "The SVD’s usual cutoff drops a direction.")
        self.play(draw(solved.normal_line), run_time=Duration.LONG)

    @beat
    def centre(self) -> None:
        """For a far origin, taking the mean away opens the angle to 90°."""
        trials = self.experiment.centring
        kept = count(trials[-1].normal_equations.digits, "digit")
        self.say(f"Subtract the mean, and the angle opens to 90°. Now the {NORMAL} keep {kept}.")
        self.note(self.first_predictor_note(), f"Digits are checked for {math('x + c')} as it was stored.")
        self.readouts(self.angle_readout, *self.digit_readouts)
        index = Signal(0)
        self.trial.set(lambda: trials[index()])
        self.play(step_to(index, len(trials) - 1).during(0.15, 1), run_time=Duration.LONGER)
        self.column_name.set(math("x - macron(x)"))
        self.show_formula(math("column(X) = [column(bold(1) quad x - macron(x))]"))

    @beat
    def cures(self) -> None:
        """Three causes of ill conditioning, each with its cure."""
        self.say("Columns that nearly agree magnify small errors. The cure depends on the cause.")
        self.show_formula("")
        self.note()
        self.readouts()
        self.play(hide(self.solved, self.angle_to_ones), run_time=Duration.BRIEF)
        for box, remedy in zip(self.layout.body.rows(1, 1, 1), REMEDIES, strict=True):
            card = RemedyCard(self.stage, box, remedy)
            self.play(show(card).during(0, 0.3), draw(*card.sketch).during(0.1, 0.9), run_time=Duration.LONG)
