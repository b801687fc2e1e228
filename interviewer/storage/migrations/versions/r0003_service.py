"""What a service needs: the API's tokens, and webhooks with their outbox."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    key, moment = sa.String(128), sa.DateTime(timezone=True)

    def sealed() -> tuple[sa.Column[str], sa.Column[bytes]]:
        return sa.Column("codec", sa.String(16), nullable=False), sa.Column("payload", sa.LargeBinary, nullable=False)

    op.create_table(
        "tokens",
        sa.Column("name", key, primary_key=True),
        sa.Column("token_hash", sa.String(64), nullable=False, unique=True),
        sa.Column("rights", sa.Text, nullable=False),
        sa.Column("created_at", moment, nullable=False),
    )
    op.create_table(
        "webhooks",
        sa.Column("id", key, primary_key=True),
        sa.Column("created_at", moment, nullable=False),
        *sealed(),
    )
    op.create_table(
        "outbox",
        sa.Column("id", key, primary_key=True),
        sa.Column("webhook_id", key, sa.ForeignKey("webhooks.id"), nullable=False),
        sa.Column("interview_id", key, sa.ForeignKey("interviews.id"), nullable=False),
        sa.Column("created_at", moment, nullable=False),
        sa.Column("due_at", moment, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("failure", sa.Text),
        *sealed(),
    )
    op.create_index("outbox_by_due", "outbox", ["webhook_id", "due_at"])
    op.create_index("outbox_by_interview", "outbox", ["interview_id"])
