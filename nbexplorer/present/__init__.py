"""Results in words and tables: sheets, captions, cards, reports and graph layout. It has no Qt."""
