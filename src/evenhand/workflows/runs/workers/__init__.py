"""Runs on several machines, through DBOS queues in the workspace's Postgres."""
