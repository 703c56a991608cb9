"""Background work, one step a message."""
