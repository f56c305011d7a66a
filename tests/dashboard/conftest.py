from support.browser import browser, dashboard

__all__ = ["browser", "dashboard"]
