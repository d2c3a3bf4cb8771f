"""From stored models and new features to scores, verdicts and the review queue."""
