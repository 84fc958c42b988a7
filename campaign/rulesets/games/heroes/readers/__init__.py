"""Each brings one format to a `Hero`. They are loaded when the first such file comes."""
