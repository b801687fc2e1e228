"""The one door to a language model, and the set-up of Ollama behind it."""
