"""What the pages share: the session, signing in, and ways to show text."""
