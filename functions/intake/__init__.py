"""Takes events from the operator's backend."""
