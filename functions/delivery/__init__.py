"""The worker: turns queued orders into attempts."""
