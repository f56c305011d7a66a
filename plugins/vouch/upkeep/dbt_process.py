"""dbt's command line, as the child process of a publish."""

import gc

from filelock import FileLock

# In the working directory. A child outlives a killed publish, and the next one must wait for it.
LOCK = "dbt.lock"


def main() -> None:
    with FileLock(LOCK):
        # Importing dbt makes many objects that live to the end, so collecting among them is wasted time.
        gc.disable()
        from dbt.cli.main import cli

        gc.freeze()
        gc.enable()
        cli(prog_name="dbt")


if __name__ == "__main__":
    main()
