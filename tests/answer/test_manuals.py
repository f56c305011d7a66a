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


RUNBOOK = """# Ferry booking runbook

## Errors

### `F17: ramp sensor timeout`

Wipe the lens on the port side and cycle the ramp.

### `F52: manifest locked`

Run `ferry unlock <sailing>` and print the manifest again.

## Settings

max_cars (integer)

  Caps the cars on one sailing. It is read at start. The default is 48.

max_bikes (integer)

  Caps the bicycles on one sailing. It is read at start. The default is 12.

## Sailings

| Route | Boat | Minutes |
|---|---|---|
| Eddle | Heron | 35 |
| Orrin | Shag | 50 |
| Saltby | Tern | 20 |
"""


@pytest.mark.parametrize(
    ("question", "wanted", "unwanted"),
    [
        ("kiosk 2 07:41 F52: manifest locked (retry 3) what now", "ferry unlock", "lens"),
        ("What is the default of max_bikes?", "max_bikes (integer)", "48"),
        ("max_cars default", "48", "12"),
        ("which boat sails the Orrin route", "| Route | Boat | Minutes |\n| Orrin | Shag | 50 |", "Heron"),
        ("The ramp is stuck and shows a sensor timeout. What should I do?", "Wipe the lens", "unlock"),
    ],
)
def test_a_hurried_question_gets_the_piece_that_stands_alone(bench, question, wanted, unwanted):
    shelve(bench, "ferry", RUNBOOK)
    said = " ".join(sentence.text for sentence in ask(bench.ws, question).sentences)
    assert wanted in said and unwanted not in said


@pytest.mark.parametrize("question", ["kiosk says F90: card declined", "What is the default of max_lorries?"])
def test_what_the_question_names_and_the_page_lacks_is_unknown(bench, question):
    shelve(bench, "ferry", RUNBOOK)
    assert ask(bench.ws, question).status == "unknown"


def test_a_question_in_another_language_is_answered_in_it(bench):
    text = "# Die Fähre\n\nDie Fähre nach Eddle legt jeden Morgen um sieben Uhr ab. Fahrkarten gibt es nur am Schalter."
    shelve(bench, "faehre", text, languages=["de"])
    assert "sieben Uhr" in ask(bench.ws, "Wann legt die Fähre nach Eddle ab?").sentences[0].text
    assert ask(bench.ws, "Wie backe ich einen Apfelkuchen?").status == "unknown"
