"""The steps that DAG tasks and `vouch run` both call, and the entry points for adding and reviewing."""
