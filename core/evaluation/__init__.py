"""Backtests, scores, bands and the verdict."""
