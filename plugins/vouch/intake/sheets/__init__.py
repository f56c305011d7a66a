"""What every spreadsheet format shares: values as they are displayed, and blocks of cells as tables."""
