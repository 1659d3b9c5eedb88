"""What residual plots show and R² does not. Render it with `manim render scenes/diagnostics.py`."""

from typing import Annotated

from olsanim.scenes.figures.diagnostics.cards import LineUpCards, PatternCard, TailsCard
from olsanim.scenes.figures.diagnostics.qq_plot import QQPlot
from olsanim.scenes.figures.diagnostics.quartet import Quartet
from olsanim.scenes.figures.diagnostics.residual_plot import ResidualPlot, residual_limit
from olsanim.scenes.figures.diagnostics.residual_transition import (
    ResidualTransition,
    against_fitted,
    against_x,
)

from ols_core.lessons.diagnostics import distinct_responses, is_discrete
from ols_core.quantiles import QQ
from ols_core.residuals import Diagnosis, Pattern, diagnose
from olsanim.stage.kit import (
    Box,
    Duration,
    Gap,
    Group,
    Lesson,
    Mark,
    Overlay,
    Readout,
    Seed,
    Signal,
    Tween,
    beat,
    count,
    draw,
    fade,
    hide,
    in_turn,
    lerp,
    math,
    percent,
    show,
    steady,
    tint,
)

MOST_ROWS = 400
LEVEL = 0.95
R_SQUARED = math("R^2")
OURS = tint("data", "Ours")
PATTERN_NAMES: dict[Pattern, str] = {"curve": "a curve", "fan": "a fan", "runs": "long runs"}


def list_of_faults(diagnosis: Diagnosis) -> str:
    """Such as "one outlier and a curve". It is empty if nothing is wrong."""
    faults = []
    for rows, noun in ((diagnosis.far, "far point"), (diagnosis.outliers, "outlier")):
        if len(rows) == 1:
            faults.append(f"one {noun}")
        elif len(rows) > 1:
            faults.append(count(len(rows), noun))
    if diagnosis.pattern:
        faults.append(PATTERN_NAMES[diagnosis.pattern])
    return " and ".join(faults)


class Diagnostics(Lesson):
    """Residual plots expose the failures that a good R² hides."""

    title = "What R² hides"
    order = 14
    default_data = "fan"

    seed: Annotated[Seed, "shuffles the line-up, so that a class cannot know the answer"] = 4

    def setup(self) -> None:
        # Influential rows are not favoured, or the sample's tails would look too heavy.
        self.rows = self.data.sample(MOST_ROWS, keep_influential=False)
        self.fit = self.rows.fit
        self.diagnosis = diagnose(self.fit)
        self.faults = list_of_faults(self.diagnosis)
        self.sample_note = self.rows_used_note(self.rows.n)

        body = self.layout.body
        self.left, self.right = body.split(1, 1)
        self.card_area = body.trim(top=Gap.NORMAL, bottom=Gap.NORMAL)
        self.anscombe = Quartet(self.stage, body.trim(top=Gap.NORMAL))
        self.pattern_cards = Group(self.stage)
        self.line_up_cards = LineUpCards(self.stage, self.line_up_cells(), self.fit, seed=self.seed)
        self.residual_plot = ResidualPlot(self.stage, self.right, self.rows, self.diagnosis)

    def line_up_cells(self) -> list[Box]:
        if self.layout.is_wide:
            return self.card_area.grid(4, 2)
        if self.layout.is_tall:
            return self.card_area.grid(2, 4)
        return self.card_area.grid(3, 3)

    def stack_of_cards(self, box: Box, cards: int) -> list[Box]:
        """Cells for cards that stand beside a larger figure, or in a tall frame above or below it."""
        return box.grid(cards, 1) if self.layout.is_tall else box.grid(1, cards)

    @beat
    def quartet(self) -> None:
        """R² is the share of the squares that a line removes. Anscombe's tables all have the same."""
        self.anscombe.shown()
        explanation = self.explain_r_squared()
        self.show_the_other_tables(in_place_of=explanation)
        self.subtract_their_lines()

    def explain_r_squared(self) -> list[Mark]:
        plot = self.anscombe.first
        grown = Signal(0.0)
        mean = plot.mean()
        squares = [*plot.squares(grown), *plot.total_area()]
        self.say("How good is a line? Start flat at the mean, and square the gaps.")
        self.note("Tables made by Anscombe (1973).")
        self.play(draw(plot.points), draw(plot.model, *mean).during(0.4, 1), run_time=Duration.MEDIUM)
        growing = show(squares) & grown.to(1.0)
        self.play(draw(plot.gaps).during(0, 0.4), growing.during(0.4, 1), run_time=Duration.LONG)

        removed = percent(plot.fit().r_squared)
        self.say(f"The {tint('fit', 'best line')} removes {removed} of that area. That share is {R_SQUARED}.")
        self.show_formula(
            math("R^2 = 1 - sum (data(y_i) - fit(hat(y)_i))^2 slash sum (data(y_i) - macron(y))^2")
        )
        self.play(show(plot.score).during(0, 0.15), plot.tilt.to(1.0), run_time=Duration.LONGER)
        return [*mean, *squares, plot.gaps]

    def show_the_other_tables(self, *, in_place_of: list[Mark]) -> None:
        first = self.anscombe.first
        others = self.anscombe.others
        self.say(f"Three more tables have the same line and the same {R_SQUARED}.")
        self.play(
            hide(in_place_of).during(0, 0.4),
            first.box.to(self.anscombe.corner),
            first.zoom(),
            run_time=Duration.SHORT,
        )
        self.play(*(show(plot, plot.points, plot.model) for plot in others), run_time=Duration.BRIEF)
        self.play(*(plot.change.to(1.0) for plot in others), run_time=Duration.LONG)
        self.play(show(plot.score for plot in others), run_time=Duration.BRIEF)

        self.say("Yet this line suits only the first.")
        self.play(in_turn(*(show(plot.name) for plot in self.anscombe.plots)), run_time=Duration.LONG)

    def subtract_their_lines(self) -> None:
        plots = self.anscombe.plots
        self.say(f"Subtract the line. What is left, the {tint('residual', 'residuals')}, shows most faults.")
        self.show_formula(math("residual(e_i) = data(y_i) - fit(hat(y)_i)"))
        self.play(*(draw(plot.gaps) & hide(plot.score) for plot in plots), run_time=Duration.SHORT)
        self.play(*(plot.subtract(limit=3.8) for plot in plots), run_time=Duration.LONG)

        self.say("But the ringed point hides: it pulls the line onto itself.")
        self.play(draw(self.anscombe.far_point.ring()), run_time=Duration.SHORT)

    @beat
    def three_patterns(self) -> None:
        """Healthy residuals turn into a curve, a fan and runs."""
        cards = self.pattern_cards.shown()
        main, side = self.card_area.split(0.7, 0.3)
        first_place, second_place, third_place = self.stack_of_cards(side, 3)
        # Any pattern's card is healthy until its pattern is grown.
        healthy = PatternCard(cards, self.card_area, "healthy", "curve")
        curve = PatternCard(cards, main, PATTERN_NAMES["curve"], "curve")
        fan = PatternCard(cards, main, PATTERN_NAMES["fan"], "fan")
        runs = PatternCard(cards, main, PATTERN_NAMES["runs"], "runs")

        self.say("Healthy residuals form a shapeless band around zero.")
        self.note("Simulated. A row’s fitted value is the line’s prediction for it.")
        self.play(
            hide(self.anscombe).during(0, 0.2),
            show(healthy).during(0.2, 0.4),
            draw(healthy.points),
            run_time=Duration.LONG,
        )

        self.say(f"A curve suggests that the model lacks a term, such as {math('x^2')}.")
        self.replace_card(healthy, curve, aside=first_place)
        self.grow_pattern(curve)

        self.say("A fan suggests that some rows are noisier than others.")
        self.replace_card(curve, fan, aside=second_place)
        self.grow_pattern(fan)

        self.say("In row order, long runs suggest that neighbours share their noise.")
        self.replace_card(fan, runs, aside=third_place)
        self.play(runs.in_order.to(1.0), run_time=Duration.SHORT)
        self.grow_pattern(runs)

    def replace_card(self, old: PatternCard, new: PatternCard, *, aside: Box) -> None:
        self.play(old.move_aside(aside), show(new, new.points).during(0.7, 1), run_time=Duration.SHORT)

    def grow_pattern(self, card: PatternCard) -> None:
        self.play(card.amount.to(1.0), run_time=Duration.MEDIUM)
        self.play(draw(card.outline), run_time=Duration.SHORT)
        self.wait(Duration.BRIEF)

    @beat
    def line_up(self) -> None:
        """The table's residual plot, not yet seen, hides among simulated ones."""
        cards = self.line_up_cards
        our_table = tint("data", "our own table")
        self.say(f"One of these plots is from {our_table}. The rest are healthy. Can you find it?")
        self.note("The rest are simulated Gaussian noise.", self.sample_note)
        self.play(
            hide(self.pattern_cards).during(0, 0.5), show(cards).during(0.5, 1), run_time=Duration.SHORT
        )
        self.play(*cards.fill(), run_time=Duration.LONG)
        self.wait(Duration.LONGER)

        if self.fit.exact:
            self.say(f"{OURS} is number {cards.real_number}. The fit is exact, so all are flat.")
        else:
            self.say(f"{OURS} is number {cards.real_number}. If it stood out, suspect the model.")
        others = [card.points for card in cards.simulated]
        self.play(draw(cards.real.border), fade(0.4, others), run_time=Duration.MEDIUM)

    @beat
    def subtract_the_line(self) -> None:
        """Subtracting the fit shears the table's points into residuals, and their faults are named."""
        by_x = against_x(self.stage, self.left, self.rows)
        by_fitted = against_fitted(self.stage, self.right, self.rows)
        self.say(
            f"Here is that table. Plot each {math('y')} against its fitted value, and subtract the line."
        )
        self.note(self.sample_note)
        self.readouts(Readout(R_SQUARED, lambda: self.data.fit.r_squared, like=1.0))
        self.play(
            hide(self.line_up_cards).during(0, 0.5),
            show(by_x, by_x.points, by_fitted).during(0.5, 1),
            run_time=Duration.SHORT,
        )
        self.play(draw(by_x.model).during(0, 0.6), draw(by_x.gaps).during(0.5, 1), run_time=Duration.MEDIUM)
        self.copy_the_points(by_x, by_fitted)
        self.play(by_fitted.subtract(residual_limit(self.fit.residuals)), run_time=Duration.LONG)

        self.say(self.residual_verdict())
        self.play(hide(by_x, by_fitted), show(self.residual_plot), run_time=Duration.BRIEF)
        self.play(self.residual_plot.box.to(self.layout.body), run_time=Duration.SHORT)
        self.play(draw(*self.residual_plot.findings), run_time=Duration.MEDIUM)
        self.wait(Duration.SHORT)

    def copy_the_points(self, source: ResidualTransition, target: ResidualTransition) -> None:
        flown = Signal(0.0)
        start = source.to_screen(source.places())
        end = target.to_screen(target.places())
        overlay = Overlay(self.stage, self.layout.body).shown()
        overlay.dots(lambda: lerp(start, end, flown()), radius=target.radius).shown()
        self.play(
            flown.to(1.0).during(0, 0.8),
            show(target.model, target.gaps).during(0.7, 1),
            run_time=Duration.MEDIUM,
        )
        hide(overlay).finish()
        target.points.shown()

    def residual_verdict(self) -> str:
        """What the table's residual plot shows."""
        pattern = self.diagnosis.pattern
        has_far_rows = len(self.diagnosis.far) > 0
        has_outliers = len(self.diagnosis.outliers) > 0
        if not self.faults:
            return "Our residuals show no clear curve, fan or outlier."
        if pattern and (has_far_rows or has_outliers):
            return f"Our residuals show {self.faults} in the rest."
        if pattern == "runs":
            return "Put in row order, our residuals come in long runs."
        if has_far_rows and not has_outliers:
            return f"The slope is set by {self.faults}, ringed here."
        return f"Our residuals show {self.faults}."

    @beat
    def quantiles(self) -> None:
        """The residuals are sorted into a Q-Q plot, inside a simulated envelope."""
        side, main = self.layout.body.split(0.36, 0.64)
        plot = QQPlot(self.stage, main, self.fit, source=self.residual_plot, level=LEVEL)
        self.sort_the_residuals(plot, aside=side)
        construction = self.space_them_by_a_bell(plot)
        self.simulate_the_envelope(plot, in_place_of=construction)
        examples = self.show_other_tails(side)

        self.say(self.qq_verdict(plot.qq))
        self.play(
            plot.judged.to(1.0), draw(*plot.farthest_outside()), fade(0.4, examples), run_time=Duration.MEDIUM
        )
        self.return_to_the_residuals(leaving=hide(examples, plot, plot.points))

    def sort_the_residuals(self, plot: QQPlot, *, aside: Box) -> None:
        source = self.residual_plot
        self.say("Is the noise bell-shaped? First sort the residuals.")
        making_room = source.box.to(aside) & plot.align_source() & hide(source.findings)
        self.play(making_room.during(0, 0.7), show(plot.by_rank).during(0.7, 1), run_time=Duration.SHORT)
        plot.points.shown()
        self.play(plot.sorted.to(1.0).steadily(), run_time=Duration.LONG)

    def space_them_by_a_bell(self, plot: QQPlot) -> list[Mark]:
        slices = plot.slices()
        guides = plot.guides()
        self.say("Give each an equal-area slice of a bell. This is a Q–Q plot.")
        self.play(
            hide(plot.by_rank).during(0, 0.3),
            show(plot).during(0.3, 0.6),
            draw(*slices),
            run_time=Duration.SHORT,
        )
        self.play(draw(guides), run_time=Duration.SHORT)
        self.play(plot.spaced.to(1.0), run_time=Duration.LONG)
        return [*slices, guides]

    def simulate_the_envelope(self, plot: QQPlot, *, in_place_of: list[Mark]) -> None:
        arrived = Signal(0.0)
        samples = plot.samples(arrived).shown()
        envelope = plot.envelope("where bell-shaped noise falls")
        self.say("Bell-shaped noise would lie near a line, in this grey band.")
        self.note(f"{percent(LEVEL)} of simulated Gaussian samples stay entirely inside.", self.sample_note)
        self.play(hide(in_place_of), plot.close_in(), run_time=Duration.SHORT)
        self.play(arrived.to(1.0), run_time=Duration.MEDIUM)
        self.play(hide(samples), show(envelope, plot.diagonal), run_time=Duration.SHORT)

    def show_other_tails(self, box: Box) -> list[TailsCard]:
        first_place, second_place = self.stack_of_cards(box.trim(top=Gap.NORMAL, bottom=Gap.NORMAL), 2)
        cards = [
            TailsCard(self.stage, first_place, "skewed noise", "skewed"),
            TailsCard(self.stage, second_place, "heavy tails", "heavy"),
        ]
        self.say("Skewed noise would make a bow, and heavy tails two steep ends.")
        self.play(
            hide(self.residual_plot).during(0, 0.5), show(cards).during(0.5, 1), run_time=Duration.SHORT
        )
        for card in cards:
            self.play(card.amount.to(1.0), run_time=Duration.MEDIUM)
        return cards

    def qq_verdict(self, qq: QQ) -> str:
        """What the table's Q-Q plot shows. The noise itself is blamed only when nothing else can be."""
        if self.fit.exact:
            return "Our fit is exact, so it has no noise to judge."
        if not qq.outside.any():
            return f"{OURS} stays inside: this check cannot rule out a bell."
        if self.faults:
            return f"{OURS} leaves the band, perhaps because our table has {self.faults}."
        if is_discrete(self.fit):
            values = distinct_responses(self.fit)
            return f"{OURS} leaves the band, perhaps because {math('y')} takes only {values} values."
        if qq.outside.sum() == 1:
            return "Only one of our points leaves the band: weak evidence against a bell."
        tails = qq.tails()
        if tails == "skewed":
            return f"{OURS} leaves the band with a bow, which suggests skewed noise."
        if tails == "heavy":
            return f"{OURS} leaves the band with steep ends, which suggests heavy tails."
        return f"{OURS} leaves the band, so the noise may not be bell-shaped."

    def return_to_the_residuals(self, *, leaving: Tween) -> None:
        plot = self.residual_plot
        score = f"{R_SQUARED} = {steady(self.data.fit.r_squared, 1)}"
        if self.faults:
            self.say(f"So how good is our line? {score} hid {self.faults}. Always plot the residuals.")
        else:
            self.say(
                f"So look beyond {score}. Residual plots can expose faults, but never prove a model right."
            )
        self.note(self.sample_note)
        self.play(leaving.during(0, 0.6), show(plot).during(0.6, 1), run_time=Duration.SHORT)
        self.play(plot.box.to(self.layout.body), plot.zoom(), run_time=Duration.MEDIUM)
        self.play(show(plot.findings), run_time=Duration.SHORT)
