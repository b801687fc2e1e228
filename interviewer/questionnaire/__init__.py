"""The questionnaire file: reading it, checking it, and the expressions in it."""
