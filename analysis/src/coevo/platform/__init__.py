"""What is particular to the platform model."""
