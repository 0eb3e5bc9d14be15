"""The back office: six systems behind one login. Pages show what the tools see, and every form calls a tool."""
