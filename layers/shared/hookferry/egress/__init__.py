"""The only code that resolves or contacts a webhook's URL."""
