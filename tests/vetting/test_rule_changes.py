from support.texts import BREAD, CANAL
from vouch.records import Effect, Finding, Stage, StageResult
from vouch.vetting import sanitise


def test_new_rules_show_their_changes_first_and_leave_operators_decisions_alone(bench, vouch, monkeypatch):
    bench.add_folder("notes", {"bread.md": BREAD})
    forum = bench.add_folder("forum", {"canal.md": CANAL}, tier="untrusted", enabled=True)
    bench.run()
    vouch("review", "approve", forum / "canal.md")
    assert vouch("recheck") == {"checked": 0, "changes": [], "applied": False}

    alarm = Finding(Stage.SANITISE, "new_rule", 0, 5, "A new rule objects.", Effect.HOLD)
    monkeypatch.setattr(sanitise, "rules", lambda ws: "sanitise/next")
    monkeypatch.setattr(sanitise, "assess", lambda ws, subject: StageResult((alarm,)))
    bench.day(1).run()
    (change,) = vouch("recheck")["changes"]
    assert change["url"].endswith("bread.md") and (change["was"], change["becomes"]) == ("admitted", "held")
    assert bench.document("bread.md").served_version == 1

    vouch("recheck", "--apply")
    assert [(d.status, d.served_version) for d in bench.documents()] == [("admitted", 1), ("held", None)]
    assert vouch("recheck")["checked"] == 0
