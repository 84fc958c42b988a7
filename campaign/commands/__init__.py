"""What may happen. Each module here is a feature, and declaring a command in one is all that it takes."""
