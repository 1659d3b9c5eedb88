"""The figures that only the `gauss_markov` lesson draws."""
