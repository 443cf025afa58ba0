"""The one way that a person grades, and the rule for what is blind."""
