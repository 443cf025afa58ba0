"""Trust after the hand-over: spot checks, probes and validation."""
