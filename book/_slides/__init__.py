"""Builds the lectures' slides from book/slides. book/lectures.md describes their source."""
