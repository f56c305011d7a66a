"""A few fictional documents that name the same tools, firm and people."""

from support.shelf import shelve

PAGES = {
    "intro": """# About Quillet

Quillet is a logging library for ferry ticket machines. Quillet uses Fernbase for storage on each machine.

Quillet was created in 2011 by Ilse Varnhagen. Quillet keeps thirty days of records before rotation begins.""",
    "storage": """# Storing logs

Fernbase is an embedded database that fits in one file. Quillet compresses old entries every night at two.

Quillet sends a summary to the harbour office over a radio link. Quillet has a strict mode for auditors.""",
    "firm": """# Norvale buys ticket machines

The shipping firm Norvale ordered ninety ticket machines for its ferries. Norvale chairman Piet Zyxwombat signed.

Quillet runs on every one of the ninety new machines at the pier. Norvale uses Quillet to audit ticket sales.""",
    "bread": "# Rye bread\n\nRye dough is sticky and needs a long, cool rise. Bake the loaf for an hour in a hot oven.",
}


def shelve_pages(bench):
    return {name: shelve(bench, name, text) for name, text in PAGES.items()}
