"""Alembic migrations. `database.py` runs them when it opens a database."""
