"""Raters who agree: rounds, the reference set, the team's standing and drift."""
