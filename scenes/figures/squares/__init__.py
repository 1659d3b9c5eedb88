"""The figures that only the `squares` lesson draws."""
