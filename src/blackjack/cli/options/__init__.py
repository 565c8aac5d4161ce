"""The options that several commands share, and the one reader of each."""
