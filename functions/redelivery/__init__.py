"""Sends deliveries again: one at a time, or as a recover or replay job."""
