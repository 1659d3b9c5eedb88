"""Extended precision, factorisation, refinement and input checks: what makes the fit accurate."""
