"""From the bytes of each kind of file, or from a frame, to cells."""
