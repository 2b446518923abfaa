"""Fits and measures the triage."""
