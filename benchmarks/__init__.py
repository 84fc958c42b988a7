"""`make bench`: this server and its peers, on one seeded workload. docs/performance.md describes the method."""
