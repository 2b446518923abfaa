"""Fits and measures the classifier of follow-ups."""
