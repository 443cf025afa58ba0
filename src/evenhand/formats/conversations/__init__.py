"""Conversations as other tools write them down, one module a format."""
