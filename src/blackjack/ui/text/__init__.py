"""The wording that the faces share. `words` names each card, hand, play and amount."""
