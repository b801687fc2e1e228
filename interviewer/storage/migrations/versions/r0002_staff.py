"""What staff need: the queue's columns, accounts, the audit log, invitations, derived data and the key."""

import json
from collections import defaultdict

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    key, digest, moment = sa.String(128), sa.String(64), sa.DateTime(timezone=True)

    def sealed() -> tuple[sa.Column[str], sa.Column[bytes]]:
        return sa.Column("codec", sa.String(16), nullable=False), sa.Column("payload", sa.LargeBinary, nullable=False)

    op.add_column("questionnaires", sa.Column("folder", sa.Text))
    op.add_column("interviews", sa.Column("urgency", sa.Integer, nullable=False, server_default="0"))
    op.add_column("interviews", sa.Column("reviewed", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_index("links_by_interview", "links", ["interview_id"])
    op.create_table(
        "notes",
        sa.Column("name", key, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    op.create_table(
        "extracts",
        sa.Column("interview_id", key, sa.ForeignKey("interviews.id"), primary_key=True),
        sa.Column("kind", key, primary_key=True),
        sa.Column("sequence", sa.Integer, nullable=False),
        *sealed(),
    )
    op.create_table(
        "findings",
        sa.Column("questionnaire", sa.Text, primary_key=True),
        sa.Column("kind", key, primary_key=True),
        sa.Column("key", key, primary_key=True),
        *sealed(),
    )
    op.create_table(
        "invitations",
        sa.Column("interview_id", key, primary_key=True),
        sa.Column("token_hash", digest, nullable=False, unique=True),
        sa.Column("questionnaire", sa.Text, nullable=False),
        sa.Column("created_at", moment, nullable=False),
        sa.Column("expires_at", moment, nullable=False),
        *sealed(),
    )
    op.create_table(
        "conversations",
        sa.Column("id", key, primary_key=True),
        sa.Column("updated_at", moment, nullable=False),
        *sealed(),
    )
    op.create_table(
        "accounts",
        sa.Column("name", key, primary_key=True),
        sa.Column("password_hash", sa.Text, nullable=False),
        sa.Column("created_at", moment, nullable=False),
    )
    op.create_table(
        "logins",
        sa.Column("token_hash", digest, primary_key=True),
        sa.Column("name", key, sa.ForeignKey("accounts.name"), nullable=False),
        sa.Column("expires_at", moment, nullable=False),
    )
    op.create_table(
        "failed_logins",
        sa.Column("name_hash", digest, primary_key=True),
        sa.Column("count", sa.Integer, nullable=False),
        sa.Column("last_at", moment, nullable=False),
    )
    op.create_table(
        "audit",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("at", moment, nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("action", sa.String(32), nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("detail", sa.Text, nullable=False),
    )
    _fill_urgency(op.get_bind())


def _fill_urgency(connection: sa.Connection) -> None:
    ranks = {"info": 1, "warning": 2, "urgent": 3}
    standing: dict[str, dict[str, int]] = defaultdict(dict)
    query = sa.text("SELECT interview_id, payload FROM events WHERE codec = 'json' ORDER BY interview_id, sequence")
    for interview_id, payload in connection.execute(query):
        if (text := bytes(payload)).startswith(b'{"kind":"flagged"'):
            flag = json.loads(text)["flag"]
            standing[interview_id][flag["id"]] = ranks[flag["level"]]
        elif text.startswith(b'{"kind":"lowered"'):
            standing[interview_id].pop(json.loads(text)["id"], None)
    if rows := [{"id": name, "urgency": max(flags.values())} for name, flags in standing.items() if flags]:
        connection.execute(sa.text("UPDATE interviews SET urgency = :urgency WHERE id = :id"), rows)
