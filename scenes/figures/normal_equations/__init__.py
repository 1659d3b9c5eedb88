"""The figures that only the `normal_equations` lesson draws."""
