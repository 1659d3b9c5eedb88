"""From Cairo's premultiplied pixels to the plain ones that files hold."""

import numpy as np
from PIL import Image

from olsanim.output.sink import Pixels


def to_image(pixels: Pixels) -> Image.Image:
    """An RGBA image, with the colours divided by their alpha."""
    height, width = pixels.shape[:2]
    return Image.frombytes("RGBA", (width, height), pixels.tobytes(), "raw", "BGRa")


def to_rgba(pixels: Pixels) -> Pixels:
    return np.array(to_image(pixels))
