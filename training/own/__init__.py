"""Loading, checking and saving the classes that users bring."""
