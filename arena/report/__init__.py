"""Results and recorded deals, in words, tables and pages."""
