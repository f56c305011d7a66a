"""The steps that DAG tasks and `vouch run` both call, and the gates between them."""
