"""What a teacher downloaded: its files, and whose work each one is."""
