"""What travels between server and client. Both sides, and the API reference, use these classes."""
