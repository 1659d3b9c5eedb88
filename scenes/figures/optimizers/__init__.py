"""The figures that only the `optimizers` lesson draws."""
