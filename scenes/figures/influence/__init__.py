"""The figures that only the `influence` lesson draws."""
