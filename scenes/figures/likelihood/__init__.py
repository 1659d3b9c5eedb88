"""The figures that only the `likelihood` lesson draws."""
