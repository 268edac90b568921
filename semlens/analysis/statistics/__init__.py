"""Correlations, their intervals, and tests of significance."""
