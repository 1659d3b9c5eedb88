"""Panels that several lessons share."""
