"""What the Counts workspace gives the Validate view: its validations, and its own pages."""
