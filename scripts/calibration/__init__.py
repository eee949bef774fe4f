"""What scripts/spark-sampling and scripts/spark-clock share."""
