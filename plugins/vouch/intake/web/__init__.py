"""The HTTP client: address checks, size and time limits, robots.txt and throttling."""
