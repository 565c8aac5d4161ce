"""The inner parts of the engine. `referee` decides each rule, and `round` takes the steps."""
