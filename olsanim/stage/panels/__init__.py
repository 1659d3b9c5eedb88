"""Figures. Those that several lessons share are here, and each lesson's own are in a folder of its name."""
