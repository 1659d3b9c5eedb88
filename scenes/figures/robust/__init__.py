"""The figures that only the `robust` lesson draws."""
