"""Reading a manuscript: its prose by section, and what it cites."""
