"""The tables as they are today. A change here needs a migration in `migrations/versions/`."""

import sqlalchemy as sa

REVISION = "0001"

metadata = sa.MetaData()

questionnaires = sa.Table(
    "questionnaires",
    metadata,
    sa.Column("version", sa.String(128), primary_key=True),
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("definition", sa.Text, nullable=False),
)

interviews = sa.Table(
    "interviews",
    metadata,
    sa.Column("id", sa.String(128), primary_key=True),
    sa.Column("questionnaire", sa.Text, nullable=False),
    sa.Column("version", sa.String(128), sa.ForeignKey("questionnaires.version"), nullable=False),
    sa.Column("status", sa.String(16), nullable=False),
    sa.Column("sequence", sa.Integer, nullable=False),
    sa.Column("turn", sa.Integer, nullable=False),
    sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
    sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
    sa.Index("interviews_by_questionnaire", "questionnaire", "started_at"),
)

# All that comes from a respondent is in `payload`, and never in a key or an index.
events = sa.Table(
    "events",
    metadata,
    sa.Column("interview_id", sa.String(128), sa.ForeignKey("interviews.id"), primary_key=True),
    sa.Column("sequence", sa.Integer, primary_key=True),
    sa.Column("reply_to", sa.Integer),
    sa.Column("codec", sa.String(16), nullable=False),
    sa.Column("payload", sa.LargeBinary, nullable=False),
    sa.UniqueConstraint("interview_id", "reply_to", name="one_reply_a_turn"),
)

links = sa.Table(
    "links",
    metadata,
    sa.Column("token_hash", sa.String(64), primary_key=True),
    sa.Column("interview_id", sa.String(128), sa.ForeignKey("interviews.id"), nullable=False),
    sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
)
