"""The figures that only the `ridge` lesson draws."""
