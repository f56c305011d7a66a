"""Vouch vets what comes in, cites every sentence that goes out, and removes things completely."""
