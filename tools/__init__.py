"""Commands that remake the generated parts of the repository."""
