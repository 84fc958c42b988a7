"""Each module here declares the endpoints of one topic."""
