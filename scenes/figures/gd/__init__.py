"""The figures that only the `gd` lesson draws."""
