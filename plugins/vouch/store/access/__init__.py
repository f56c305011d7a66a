"""Users, restrictions, and what each user may be served."""
