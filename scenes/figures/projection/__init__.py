"""The figures that only the `projection` lesson draws."""
