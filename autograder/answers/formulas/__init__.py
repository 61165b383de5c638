"""Formulas as values: their coefficients, their text and their comparison."""
