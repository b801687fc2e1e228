"""Questionnaires, interviews, their events and resume links."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    key, moment = sa.String(128), sa.DateTime(timezone=True)
    op.create_table(
        "questionnaires",
        sa.Column("version", key, primary_key=True),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("definition", sa.Text, nullable=False),
    )
    op.create_table(
        "interviews",
        sa.Column("id", key, primary_key=True),
        sa.Column("questionnaire", sa.Text, nullable=False),
        sa.Column("version", key, sa.ForeignKey("questionnaires.version"), nullable=False),
        sa.Column("status", sa.String(16), nullable=False),
        sa.Column("sequence", sa.Integer, nullable=False),
        sa.Column("turn", sa.Integer, nullable=False),
        sa.Column("started_at", moment, nullable=False),
        sa.Column("updated_at", moment, nullable=False),
    )
    op.create_index("interviews_by_questionnaire", "interviews", ["questionnaire", "started_at"])
    op.create_table(
        "events",
        sa.Column("interview_id", key, sa.ForeignKey("interviews.id"), primary_key=True),
        sa.Column("sequence", sa.Integer, primary_key=True),
        sa.Column("reply_to", sa.Integer),
        sa.Column("codec", sa.String(16), nullable=False),
        sa.Column("payload", sa.LargeBinary, nullable=False),
        sa.UniqueConstraint("interview_id", "reply_to", name="one_reply_a_turn"),
    )
    op.create_table(
        "links",
        sa.Column("token_hash", sa.String(64), primary_key=True),
        sa.Column("interview_id", key, sa.ForeignKey("interviews.id"), nullable=False),
        sa.Column("created_at", moment, nullable=False),
    )
