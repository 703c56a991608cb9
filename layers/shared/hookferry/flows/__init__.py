"""Steps that more than one function takes."""
