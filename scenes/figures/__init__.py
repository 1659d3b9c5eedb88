"""The figures that only one lesson draws, in a package of that lesson's name."""
