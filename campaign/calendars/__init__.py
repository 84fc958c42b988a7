"""Validating a calendar, and importing the calendars that other tools export."""
