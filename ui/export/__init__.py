"""Things to take away: tables, a script, and the whole experiment."""
