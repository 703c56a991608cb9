"""The `hookferry` command and the local stack. None of this is deployed."""
