"""A small manual of Fernbase, a fictional database, with a menu, a glossary and a team's runbook about it."""

PAGES = {
    "index": ("", "Fernbase", "Fernbase is an embedded database for ticket machines. It keeps all tables in one file."),
    "glossary": ("", "Glossary", "<dl><dt>Shard</dt><dd>One slice of a table that Fernbase keeps apart.</dd></dl>"),
    "backups": ("", "Backups", "A backup is a copy of the database file that Fernbase can restore after a disk fails."),
    "backup-taking": (
        "Backups",
        "Taking a backup",
        "Backups of a running Fernbase database need no downtime.</p><h2>Copying the database</h2><p>To copy the "
        "database, run:</p><pre>fern backup --to /srv/copy\nfern verify /srv/copy</pre><p>",
    ),
    "backup-settings": (
        "Backups",
        "Backup settings",
        "Two settings govern how Fernbase writes a backup.</p><dl><dt>backup_keep_days (integer)</dt><dd><p>This is "
        "how long a backup is kept. The default is 14 days.</p></dd><dt>backup_compress (boolean)</dt><dd>"
        "<p>Compresses "
        "each backup as it is written. The default is on.</p></dd></dl><p>",
    ),
    "indexes": ("", "Indexes", "An index is a sorted list of keys that lets Fernbase find rows without a scan."),
    "index-partial": (
        "Indexes",
        "Partial indexes",
        "Partial indexes let Fernbase cover only the rows that queries want.",
    ),
    "index-unique": (
        "Indexes",
        "Unique indexes",
        "Unique indexes make Fernbase refuse a second row with the same key.",
    ),
}
RUNBOOK = """# Restoring a Fernbase backup

Use this when the disk of the ticket database has failed.

## Steps

1. Restore the newest backup:

```
fern restore /srv/copy
```

2. Tell the harbour office.

## Do not

Never restore over a running database.
"""


def manual():
    def html(above, title, body):
        crumbs = "".join(f'<li><a href="index.html">{each}</a></li>' for each in ("Docs", above) if each)
        return (
            f'<html><head><meta name="generator" content="Docutils"><title>{title}</title></head><body>'
            f'<nav class="breadcrumbs"><ol>{crumbs}<li>{title}</li></ol></nav>'
            f"<main><h1>{title}</h1><p>{body}</p></main></body></html>"
        )

    return {f"{name}.html": html(*page) for name, page in PAGES.items()}
