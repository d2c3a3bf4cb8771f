"""What people read: the HTML report, model cards and the review sheet. Every figure comes from a risk view."""
