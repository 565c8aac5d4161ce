"""What all compiled code shares: its set-up, the graph of hands, random words and a round."""
