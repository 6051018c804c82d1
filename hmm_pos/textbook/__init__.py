"""The HMM as textbooks have it: models from given tables, and Baum-Welch. Start at `models`."""
