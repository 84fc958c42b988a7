"""One reader for each tool's monsters. Each makes plain stat blocks, and leaves rules in words to be parsed later."""
