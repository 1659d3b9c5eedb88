"""Least squares, accurate to the last digits and written to be read."""

from ols_core.descent import Run, gradient_descent
from ols_core.fitting import Fit, fit
from ols_core.leave_one_out import Influence, influence
from ols_core.problem import Problem

__all__ = ["Fit", "Influence", "Problem", "Run", "fit", "gradient_descent", "influence"]
