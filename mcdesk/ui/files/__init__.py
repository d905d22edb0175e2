"""Opening, saving, recovering and exporting."""
