"""The figures that only the `solvers` lesson draws."""
