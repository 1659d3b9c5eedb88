"""The figures that only the `conditioning` lesson draws."""
