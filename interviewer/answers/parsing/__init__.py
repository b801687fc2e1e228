"""The grammars that answer types share. They know what a reply says; a type decides what that is worth."""
