"""All use of Manim's internals: its renderer, its camera and its plan of output files."""
