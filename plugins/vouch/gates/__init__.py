"""Great Expectations: the suites, the check of each batch between stages, drift warnings and Data Docs."""
