"""The parts of each large page, a folder a page. Widgets that pages share are in `ui`."""
