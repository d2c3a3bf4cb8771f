"""The fraudmart commands and what they show."""
