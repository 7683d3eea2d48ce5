"""Starts, watches and ends the processes in which scripts run."""
