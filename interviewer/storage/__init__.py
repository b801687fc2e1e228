"""Every table, and the only code that speaks SQL."""
