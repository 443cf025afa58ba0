"""Why an agent fails: sorting a run's failed cases into kinds, and tending the kinds."""
