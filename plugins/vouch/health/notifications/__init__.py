"""The daily digest and alerts, by webhook and email. They hold counts and the ids of unrestricted sources."""
