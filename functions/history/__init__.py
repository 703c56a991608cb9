"""The logs of attempts, deliveries and events."""
