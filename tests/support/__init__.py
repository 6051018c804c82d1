"""What several tests share: invented corpora, sample files and reference implementations."""
