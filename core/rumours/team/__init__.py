"""What the desk's team keeps on a rumour for itself. None of it reaches a sender or the public."""
