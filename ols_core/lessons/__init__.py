"""Mathematics that only chooses or stages one lesson's pictures, in a module of that lesson's name."""
