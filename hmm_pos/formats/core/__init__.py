"""What all formats share: reading a file's text, batches, and building rows of output."""
