"""A verdict as a picture and a polite text, to forward to the group that the rumour came from."""
