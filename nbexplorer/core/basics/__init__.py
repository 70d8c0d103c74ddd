"""What every feature uses: errors, limits, progress, labels, and exact numbers and their text."""
