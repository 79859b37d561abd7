"""Linear regression: the formula, its design matrix, the fit, and what follows from the fit."""
