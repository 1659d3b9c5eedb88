"""Reading drawn coordinates back in a plot's own units."""


def in_units(plot, screen):
    window, frame = plot.window(), plot.frame()
    return window.low + (screen - (frame.left, frame.bottom)) * window.size / (frame.width, -frame.height)
