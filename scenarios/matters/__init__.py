"""What a kind of matter is, and what it is given to plan a matter and write its documents."""
