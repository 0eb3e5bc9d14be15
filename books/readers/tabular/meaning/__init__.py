"""What a table's rows mean, where their amounts alone do not say: the file decides, or else the user is asked."""
