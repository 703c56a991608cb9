"""Webhook management."""
