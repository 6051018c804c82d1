"""The ways in: spaCy, NLTK and the shell. They translate, and hold no model logic."""
