"""A deal as text and as a picture."""
