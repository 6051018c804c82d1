"""What is stored: states, counts, tables, and the file that holds them."""
