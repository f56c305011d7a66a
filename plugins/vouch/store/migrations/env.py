"""Alembic's entry point: migrations run inside the caller's transaction, so they apply whole or not at all."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True, render_as_batch=True)
context.run_migrations()
