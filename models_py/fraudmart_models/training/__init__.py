"""From the warehouse's features and labels to a calibrated model with its policy."""
