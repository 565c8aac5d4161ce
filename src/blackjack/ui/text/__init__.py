"""All wording for people. `words` names each card, hand, play and amount, and the rest use it."""
