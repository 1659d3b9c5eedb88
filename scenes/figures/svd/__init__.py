"""The figures that only the `svd` lesson draws."""
