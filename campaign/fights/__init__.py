"""What checks and attacks share: setting one up from the state, throwing it, telling it, and its odds."""
