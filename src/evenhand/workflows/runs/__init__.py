"""Runs: planning one, storing it and carrying it out."""
