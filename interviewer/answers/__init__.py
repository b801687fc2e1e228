"""One module for each answer type: its settings, parsing, checking and display."""
