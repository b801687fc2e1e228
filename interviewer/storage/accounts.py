"""Staff accounts, their logins, and the count of failed attempts. Every change is audited with its transaction."""

from collections.abc import Callable
from datetime import datetime, timedelta

import sqlalchemy as sa

from interviewer.storage import audit
from interviewer.storage.database import Database
from interviewer.storage.store import token_hash
from interviewer.storage.tables import accounts, failed_logins, logins


class AccountTables:
    def __init__(self, database: Database) -> None:
        self._database = database

    def created(self) -> dict[str, datetime]:
        query = sa.select(accounts.c.name, accounts.c.created_at).order_by(accounts.c.name)
        with self._database.reading() as connection:
            return {row.name: row.created_at for row in connection.execute(query)}

    def password_hash(self, name: str) -> str | None:
        with self._database.reading() as connection:
            return _password_hash(connection, name)

    def add(self, name: str, password_hash: str, actor: str, now: datetime) -> bool:
        """False where the name is taken."""
        with self._database.writing() as connection:
            if _password_hash(connection, name):
                return False
            connection.execute(accounts.insert(), {"name": name, "password_hash": password_hash, "created_at": now})
            _forget_failures(connection, name)
            audit.write(connection, actor, "account-add", name)
        return True

    def set_password(self, name: str, password_hash: str, actor: str) -> bool:
        with self._database.writing() as connection:
            if not connection.execute(
                accounts.update().filter_by(name=name).values(password_hash=password_hash)
            ).rowcount:
                return False
            connection.execute(logins.delete().filter_by(name=name))
            _forget_failures(connection, name)
            audit.write(connection, actor, "account-password", name)
        return True

    def remove(self, name: str, actor: str) -> bool:
        with self._database.writing() as connection:
            connection.execute(logins.delete().filter_by(name=name))
            if not connection.execute(accounts.delete().filter_by(name=name)).rowcount:
                return False
            audit.write(connection, actor, "account-remove", name)
        return True

    def attempt(self, name: str, now: datetime, delay: Callable[[int], timedelta], memory: timedelta) -> timedelta:
        """Count an attempt as failed before it is checked, so that parallel ones cannot all slip through.

        Gives the time still to wait. Where there is any, the attempt is not counted and must not be checked.
        """
        mine = {"name_hash": token_hash(name)}
        with self._database.writing() as connection:
            connection.execute(failed_logins.delete().where(failed_logins.c.last_at < now - memory))
            query = sa.select(failed_logins.c["count"], failed_logins.c.last_at).filter_by(**mine)
            count, last_at = connection.execute(query).first() or (0, now)
            # No longer than the delay itself, also when the clock has been set back.
            wait = min(last_at + delay(count) - now, delay(count))
            if wait > timedelta():
                return wait
            _forget_failures(connection, name)
            connection.execute(failed_logins.insert(), {**mine, "count": count + 1, "last_at": now})
        return timedelta()

    def log_in(self, name: str, password_hash: str, token: str, now: datetime, until: datetime) -> bool:
        """False where the password has changed, or the account has gone, since `password_hash` was read."""
        with self._database.writing() as connection:
            if _password_hash(connection, name) != password_hash:
                return False
            connection.execute(logins.delete().where(logins.c.expires_at <= now))
            connection.execute(logins.insert(), {"token_hash": token_hash(token), "name": name, "expires_at": until})
            _forget_failures(connection, name)
            audit.write(connection, name, "login", name)
        return True

    def holder(self, token: str, now: datetime) -> str | None:
        query = sa.select(logins.c.name).where(logins.c.token_hash == token_hash(token), logins.c.expires_at > now)
        with self._database.reading() as connection:
            name: str | None = connection.scalar(query)
        return name

    def log_out(self, token: str) -> None:
        mine = {"token_hash": token_hash(token)}
        with self._database.writing() as connection:
            if name := connection.scalar(sa.select(logins.c.name).filter_by(**mine)):
                connection.execute(logins.delete().filter_by(**mine))
                audit.write(connection, name, "logout", name)


def _password_hash(connection: sa.Connection, name: str) -> str | None:
    found: str | None = connection.scalar(sa.select(accounts.c.password_hash).filter_by(name=name))
    return found


def _forget_failures(connection: sa.Connection, name: str) -> None:
    connection.execute(failed_logins.delete().filter_by(name_hash=token_hash(name)))
