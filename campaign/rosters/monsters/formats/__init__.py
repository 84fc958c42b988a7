"""Each brings one tool's monsters to plain stat blocks, and knows no rule that words can say."""
