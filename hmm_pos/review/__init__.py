"""Where an annotator's time is best spent: on new sentences, or on old tags."""
