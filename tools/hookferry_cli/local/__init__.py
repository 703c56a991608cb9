"""The stack of `template.yaml` on this machine: moto for AWS, and the real handlers."""
