"""Opening and checking a backup, and putting its campaigns in the place of today's."""
