"""Every column that could hold words has a decision on what a purge does with it."""

from sqlalchemy import JSON, LargeBinary, String

from vouch.store.tables import whole_schema

# By a step of store/withdrawal/purge.py, or with the row of `served` that they hang from.
ERASED = """
article_prose: text places
article_revisions: title
article_sections: title
dismissals: finding_key
document_tags: tag
document_urls: url
documents: url edited_title note last_error
entities: name_hash
evidence_terms: rules terms
fetches: url
findings: stage code message effect
flags: remark
memories: text tags vector
mentions: name aliases kind
pair_scores: pair_hash scores
passages: text_hash context text
questions: text page answer user_name answered_when_sent
remarks: text
retry_waits: target
served: superseded review_due
sources: last_error
tag_merges: into_tag
tag_removals: tag_hash
texts: title extractor authors page_starts anchors links metadata hidden text
topics: label centre
url_states: url state
vectors: text_hash model vector
versions: url redirects raw_hash
"""
# Ids, hashes, numbers, fixed codes and messages, users' names, and what sources.yml says.
NEVER_FROM_A_DOCUMENT = """
alerts: code subject message
deliveries: kind key channel error
drift_warnings: run_id measure summary
article_conflicts: verdict
article_inputs: facts_hash
article_revisions: input_hash language_model wording_failure
article_sections: main_article_id role
articles: id kind written_hash
audit: who action subject detail hash
claims: verdict
compared: content_hash
decisions: content_hash outcome reason warning tier decided_by who
documents: id state tier kind
evidence: stance
fetches: run_id outcome cause
flags: user_name
gaps: user_name topic_id
gate_results: run_id gate suite expectation column_name description severity result
graph_versions: read_key
marks: name value
memories: id owner model
outdated: block_hash
outside_copies: kind place
quarantined_versions: status reason
proposals: action entry_hash facts state decided_by
queries: door status
question_results: run_id outcome cause
reads: user_name door manner
receipts: action subject who effects
relations: kind
remarks: subject
served: index_key
source_fetches: run_id outcome cause
source_readers: user_name
sources: id url kind tier name pillar category frequency entry
stage_results: stage outcome rules scores run_id
step_runs: run_id step counts error
summaries: rules spans
tag_merges: tag_hash
tokens: token_hash local_name
topics: id model source_id head_id edited_label merged_into
users: name role groups claimed_groups
versions: content_hash scan_hash media_type tier status reason set_aside_by edited_by run_id
"""


def named(listing):
    lines = (line.split(": ") for line in listing.strip().splitlines())
    return {f"{table}.{column}" for table, columns in lines for column in columns.split()}


def test_no_column_can_hold_words_without_a_decision():
    wordy = {
        f"{table.name}.{column.name}"
        for table in whole_schema().tables.values()
        for column in table.c
        if isinstance(getattr(column.type, "impl_instance", column.type), String | JSON | LargeBinary)
        and not column.foreign_keys
    }

    assert named(ERASED).isdisjoint(named(NEVER_FROM_A_DOCUMENT))
    assert wordy == named(ERASED) | named(NEVER_FROM_A_DOCUMENT), (
        "Erase a new column in store/withdrawal/purge.py and list it under ERASED, or say why it needs no erasing."
    )
