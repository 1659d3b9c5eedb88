"""The figures that only the `diagnostics` lesson draws."""
