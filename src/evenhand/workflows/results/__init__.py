"""Reading a run: its figures, gate, comparison and next step. Nothing here writes."""
