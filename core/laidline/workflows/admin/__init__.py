"""Look after the workspace: its team, backups, checks and demo."""
