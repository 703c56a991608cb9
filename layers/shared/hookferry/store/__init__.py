"""The only code that knows DynamoDB. `docs/architecture.md` lists the keys."""
