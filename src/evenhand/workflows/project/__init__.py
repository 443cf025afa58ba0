"""Settings, and finding, starting and copying a workspace."""
