"""Runs Airflow and the dashboard on one machine, as supervised child processes."""
