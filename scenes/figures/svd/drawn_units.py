"""A table in units that suit a picture of its SVD. Every panel and number of that lesson uses them."""

from dataclasses import dataclass, replace

from ols_core.loss_geometry import LossSlice
from ols_core.singular import ResponseUnits
from olsanim.data import Dataset
from olsanim.stage.markup import plain, short_name
from olsanim.stage.numerals import number, signed
from olsanim.stage.panels.coefficients import CoefficientSpace, rescaled_name


@dataclass(frozen=True)
class DrawnUnits:
    """`space` rescales the predictors, and its problem is that of y in the units `response`."""

    space: CoefficientSpace
    response: ResponseUnits

    @classmethod
    def of(cls, data: Dataset) -> "DrawnUnits":
        space = CoefficientSpace.of(data)
        response = ResponseUnits.drawable(space.problem)
        problem = response.reshape(space.problem)
        return cls(replace(space, problem=problem, plane=LossSlice.of(problem)), response)

    @property
    def as_given(self) -> bool:
        return self.space.rescaling.changes_nothing and self.response == ResponseUnits(0, 1)

    def convert(self, rows: Dataset) -> Dataset:
        if self.as_given:
            return rows
        x, y = self.space.rescaling.apply(rows.x), self.response.apply(rows.y)
        first = plain(rescaled_name(rows, self.space.rescaling, 15))
        return Dataset(x, y, x_names=[first, *rows.x_names[1:]], y_name=self._y_name())

    def _y_name(self) -> str:
        shift, scale = self.response.shift, self.response.scale
        name = plain(short_name(self.space.data.y_name, 18)) + f" {signed(-shift, 15)}" * bool(shift)
        if scale == 1:
            return name
        name = f"({name})" if shift else name
        return f"{name} / {number(scale)}" if scale > 1 else f"{number(1 / scale)} × {name}"

    @property
    def note(self) -> str:
        """What was done to the table to make it drawable."""
        rescaled = "Shifted and scaled to fit, which changes σ." * (not self.as_given)
        if not self.space.plane.is_slice:
            return rescaled
        return (
            f"The strongest and weakest of {len(self.space.problem.optimum)} directions. {rescaled}".strip()
        )
