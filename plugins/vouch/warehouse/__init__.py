"""Parquet exports, the dbt build, and reading the marts."""
