"""The figures that only the `polynomial` lesson draws."""
