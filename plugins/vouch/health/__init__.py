"""Monitoring: status, targets, the doctor's checks, notifications and the retention of old records."""
