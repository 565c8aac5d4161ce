"""What all compiled code shares: its set-up, counts, random words and a round."""
