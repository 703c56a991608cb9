"""The operator's side: workspaces, credentials and abuse reports."""
