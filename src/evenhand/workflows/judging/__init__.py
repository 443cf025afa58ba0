"""The one way to ask a judge."""
