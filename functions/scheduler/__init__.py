"""Queues the work that waited too long for a queue, or that a queue never got."""
