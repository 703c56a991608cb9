"""Runs the real handlers against an AWS that fails, by a seed. docs/reliability.md describes it."""
