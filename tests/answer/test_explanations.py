"""How and why, over a fictional manual, with the real models."""

import pytest

from support.shelf import shelve
from vouch.answer.asking import ask

MANUAL = """# ledger: account files

## Classes

class ledger.DictWriter(file)

Create an object which maps dictionaries onto the rows of a ledger file.

class ledger.DictReader(file)

Create an object that maps each row of a ledger file to a dict.

## Adding an account

To add an account, use a command like:

```
ledger add cash
```

## Tip

From version 4, adding an account no longer means that every row of the ledger has to be rewritten.

## Questions

I deleted many rows but the ledger file did not get smaller. Is this a bug?

No. The space of deleted rows goes on a free list, and the next rows reuse it.
"""


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("How do I read a ledger file into dictionaries?", "class ledger.DictReader"),
        ("How do I add an account to a ledger?", "ledger add cash"),
        ("Why doesn't my ledger file get smaller after deleting rows?", "free list"),
    ],
)
def test_the_passage_that_does_the_task_is_quoted(bench, question, wanted):
    shelve(bench, "ledger", MANUAL)
    assert wanted in " ".join(sentence.text for sentence in ask(bench.ws, question).sentences)


@pytest.mark.parametrize("question", ["How do I remove an account?", "How do I convert a ledger file to XML?"])
def test_a_task_that_the_manual_lacks_is_unknown(bench, question):
    shelve(bench, "ledger", MANUAL)
    assert ask(bench.ws, question).status == "unknown"
