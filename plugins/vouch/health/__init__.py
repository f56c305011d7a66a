"""What needs an operator: status, targets, the doctor's checks, notifications and the retention of old records."""
