"""Worlds: the ways in which the cards that a seat cannot see may lie."""
