"""One reader for each format, which makes a `Hero`. They are imported when the first such file comes."""
