"""The rules and strategies as arrays, over the kinds of hand. Nothing here is compiled."""
