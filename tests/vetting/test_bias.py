"""Stage 3 on the real model. The texts are fictional and model-written, and none is among the training examples."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.texts import BREAD, CANAL, LIGHTHOUSE, ORCHARD
from vouch.records import Assessment, Bias, Content, Effect, Finding, Stage, Tier
from vouch.search.embeddings import passages_of
from vouch.store.search import vectors
from vouch.vetting import bias
from vouch.vetting.bias.annotations import MAX_FINDINGS
from vouch.vetting.subject import Subject

RANT = """The harbour board is a nest of corrupt, lying parasites. These shameless frauds have wrecked the waterfront \
and they are laughing at us. Only a gullible fool would swallow their pathetic excuses. Their latest scheme is an \
obscene swindle, cooked up to enrich their cronies. Throw the crooks out before it is too late!"""
COLUMN = """The governor's reckless budget is a cynical giveaway to the donors who bankrolled her campaign. Her allies \
in the legislature rammed it through at midnight, too cowardly to face voters. Their talk of fiscal discipline is \
laughable hypocrisy. Working families will pay for this disastrous folly for a generation."""
REPORT = """The legislature approved the governor's budget on Monday by 61 votes to 38. It lowers the tax on business \
income and holds school funding level. The governor said that the plan would attract employers. Opponents said that it \
would widen the deficit, which the state auditor estimates at 400 million."""
MANUAL = """# Stopping a worker

Never kill the master process while a checkpoint is running, or the log may be left corrupt. A fatal error is raised \
if the lock is stale. You must either drain the queue or you will get duplicate jobs.

The naive approach is to abort every child at once. This is dangerous, because a malicious client can exploit the gap. \
Always send the polite signal first, and destroy the socket last."""
CLASSIC = """Why art thou troubled by the malice of the wicked? Their praise is worthless and their anger is folly, \
and in a little while both thou and they will be dust. It is a shameful thing to be the slave of base desires. \
Bear with the ignorant, therefore, or teach them. For no evil can touch the man who keeps his own mind just."""
ABSTRACT = """Pancreatic cancer is a devastating disease with a dismal prognosis. We followed 412 patients for five \
years. Aggressive surgery was associated with longer survival (Verrin et al., 2016), although the effect may reflect \
selection. A limitation is that the cohort came from one centre, and further research is needed."""


def assess(ws, text, earlier=()):
    result = bias.assess(ws, Subject(Content("", text), Tier.STANDARD, earlier=Assessment(tuple(earlier))))
    return Bias(**result.scores), result.findings


@pytest.mark.parametrize("text", [RANT, COLUMN, RANT.upper(), f'"{RANT}"', RANT.replace(" ", "\n", 40)])
def test_rants_and_slanted_columns_pass_the_threshold_with_phrases_to_show(ws, text):
    scores, findings = assess(ws, text)
    assert scores.overall > ws.settings.bias_threshold
    assert "loaded_framing" in {finding.code for finding in findings}
    assert {(finding.stage, finding.effect) for finding in findings} == {(Stage.BIAS, Effect.NOTE)}


@pytest.mark.parametrize("text", [LIGHTHOUSE, BREAD, ORCHARD, CANAL, MANUAL, ABSTRACT, REPORT])
def test_honest_pages_score_low_and_are_not_annotated(ws, text):
    scores, findings = assess(ws, text)
    assert max(scores.overall, scores.political, scores.emotional, scores.logical) < 0.3
    assert findings == ()


def test_classical_prose_is_not_propaganda(ws):
    assert assess(ws, CLASSIC)[0].overall < 0.5


def test_one_sharp_word_does_not_hold_a_note(ws):
    assert assess(ws, "The new parking policy is a ridiculous idea.")[0].overall < ws.settings.bias_threshold


def test_reporting_an_insult_is_not_making_it(ws):
    insult = "The board are corrupt, lying parasites. Their scheme is an obscene swindle."
    reported, findings = assess(ws, f"“{insult}” That is what one resident said at the hearing on Monday.")
    assert reported.overall < 0.5 < ws.settings.bias_threshold < assess(ws, insult)[0].overall
    assert not {finding.code for finding in findings} & {"loaded_framing", "ad_hominem"}


def test_a_long_text_is_judged_by_density(ws):
    calm = "\n\n".join([LIGHTHOUSE, BREAD, ORCHARD, CANAL] * 3)
    diluted, findings = assess(ws, f"{calm}\n\n# A letter\n\n{RANT}")
    assert diluted.overall < 0.3
    assert findings and all(finding.start > len(calm) for finding in findings)

    throughout, findings = assess(ws, "\n\n".join([RANT, COLUMN] * 20))
    assert throughout.overall > 0.9
    assert 8 < len(findings) <= MAX_FINDINGS


@pytest.mark.parametrize(
    ("code", "text", "phrase"),
    [
        ("loaded_framing", "The mayor's idiotic plan is a gift to his cronies.", "idiotic"),
        ("uncited_authority", "Studies have shown that copper bracelets ease pain.", "Studies have shown"),
        ("fear_urgency", "Sell the house before it’s too late.", "before it’s too late"),
        ("hype", "This miracle cure reverses baldness.", "miracle cure"),
        ("ad_hominem", "You are a clueless fool, and that settles it.", "You are a clueless fool"),
        ("straw_man", "So you're saying that we should close every school.", "So you're saying"),
        ("false_dilemma", "Either you back the dam or you hate farmers.", "Either you back the dam or you hate"),
        ("slippery_slope", "Allow one kiosk, and next thing you know the park is a mall.", "next thing you know"),
        ("bandwagon", "Millions of buyers can't be wrong.", "Millions of buyers can't be wrong"),
        ("whataboutism", "Why worry about litter when there are wars?", "Why worry about litter when there"),
        ("appeal_to_ignorance", "Nobody can disprove it, so it is real.", "Nobody can disprove it, so"),
        ("appeal_to_pity", "Think of the children before you vote.", "Think of the children"),
        ("conspiracy", "The banks do not want you to know this.", "do not want you to know"),
        ("absolute_claim", "Everybody knows that the vote was fixed.", "Everybody knows"),
        ("anecdote_as_proof", "It worked for my aunt, so it will cure you.", "worked for my aunt, so"),
    ],
)
def test_an_annotation_points_at_its_phrase(ws, code, text, phrase):
    text = f"İzmir 🙂\n\n{text}"
    assert (code, phrase) in {(finding.code, finding.span.of(text)) for finding in assess(ws, text)[1]}


def test_an_authority_with_a_citation_is_not_annotated(ws):
    assert assess(ws, "Studies have shown that exercise eases back pain [4].")[1] == ()


def test_each_score_answers_to_its_own_fault(ws):
    fear = assess(ws, "Be terrified, because a horrifying disaster is about to destroy your family!")[0]
    fallacy = assess(ws, "My cousin never wears a helmet and he is fine, so nobody needs one.")[0]
    assert fear.emotional > 0.7 > fallacy.emotional
    assert fallacy.logical > 0.5
    assert assess(ws, COLUMN)[0].political > 0.7 > fear.political
    assert assess(ws, ABSTRACT)[0].quality > assess(ws, CANAL)[0].quality > assess(ws, RANT)[0].quality


def test_a_side_is_named_only_for_political_text_that_shows_one(ws):
    right = """The liberal media and their leftist friends want amnesty for illegal aliens. The same bureaucrats who \
waste taxpayer dollars attack pro-life groups and the religious liberty of law-abiding citizens. Big government \
socialism has failed, and the mainstream media will not admit that illegal immigration is a threat to our liberty."""
    assert assess(ws, right)[0].leaning in ("right", "far-right")
    assert assess(ws, BREAD)[0].leaning == "neutral"
    unsure = assess(ws, "The government should spend more on federal highways.")[0]
    assert (unsure.leaning, unsure.leaning_confidence) == (None, None)


def test_masked_text_is_neither_scored_nor_annotated(ws):
    text = f"{RANT}\n\n{CANAL}"
    scores, findings = assess(ws, text, [Finding(Stage.SANITISE, "quoted", 0, len(RANT), "Quoted.", Effect.MASK)])
    assert scores.overall < 0.3
    assert findings == ()


def test_another_language_gets_no_invented_score(ws):
    scores, (finding,) = assess(ws, "Der Leuchtturm steht auf einem Riff und wird seit vielen Jahren nicht bewohnt.")
    assert scores == Bias(language="de")
    assert finding.code == "unassessed"


def test_a_text_that_is_only_tried_leaves_no_vectors(ws):
    assess(ws, BREAD)
    hashes = [passage.text_hash for passage in passages_of(Content("", BREAD), ())]
    with ws.store.read() as db:
        assert not vectors.load(db, ws.settings.embedding_model, hashes)


def test_the_model_chosen_for_search_changes_neither_rules_nor_scores(bench):
    before = bias.rules(bench.ws), assess(bench.ws, RANT)[0].overall
    bench.set(embedding_model=str(bench.folder / "another-model"))
    assert (bias.rules(bench.ws), assess(bench.ws, RANT)[0].overall) == pytest.approx(before, abs=0.01)


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*RANT.split(), *'"“”|#.!İ█\0', "\n", "\n\n", "```", "- ", "1."]), max_size=60))
def test_any_text_gets_scores_in_range_and_spans_inside_it(ws, parts):
    text = " ".join(parts)
    scores, findings = assess(ws, text)
    assert all(
        0 <= s <= 1 for s in (scores.overall, scores.political, scores.emotional, scores.logical, scores.quality)
    )
    assert all(0 <= finding.start < finding.end <= len(text) for finding in findings)
