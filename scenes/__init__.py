"""The lessons: one storyboard a file."""
