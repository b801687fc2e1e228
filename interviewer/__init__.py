"""Run a scripted questionnaire as a conversation."""
