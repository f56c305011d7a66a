sources:
  - name: vouch
    description: >
      One snapshot of Vouch's store, exported as Parquet by each publish. It holds ids, codes, counts, scores and times,
      and no text, title or address. Times are UTC. The staging model of the same name describes each column.
    config:
      meta:
        external_location: "parquet/{name}.parquet"
    tables:
      - name: snapshot
        description: When the export was taken. If this is stale, publishing has stopped.
        config:
          loaded_at_field: as_of
          freshness:
            warn_after: {count: 26, period: hour}
            error_after: {count: 3, period: day}
      - name: source_fetches
        description: Each run's outcome for each source. If this is stale, fetching has stopped.
        config:
          loaded_at_field: fetched_at
          freshness:
            warn_after: {count: 8, period: day}
            error_after: {count: 32, period: day}
      - {name: sources, description: "The catalogue, with the sources that were deleted from it."}
      - {name: source_changes, description: Each edit of an entry in the catalogue.}
      - {name: fetches, description: Every attempt to read an address or file.}
      - {name: documents, description: Documents and their states.}
      - {name: versions, description: The numbered occurrences of each document's text.}
      - {name: stage_results, description: Each stage's last result for each version.}
      - {name: findings, description: "What the stages noticed, as codes."}
      - {name: claims, description: The fact check's verdicts.}
      - {name: decisions, description: Every decision of the system and of operators.}
      - {name: served, description: "The versions in service, and the signs that one has aged."}
      - {name: service_intervals, description: When each version was in service.}
      - {name: articles, description: "The wiki's articles, each with the id of its current revision."}
      - {name: article_revisions, description: Every compiled revision.}
      - {name: article_citations, description: The version behind each citation.}
      - {name: topics, description: "Topics, without their names."}
      - {name: topic_members, description: The topic of each document.}
      - {name: queries, description: "Each question's outcome, without its words or its asker."}
      - {name: saves, description: "How many turns were saved to memory, by day and door."}
      - {name: gaps, description: "The questions that nothing answered, by topic."}
      - {name: reads, description: "Each time that a version was served, without its reader."}
      - {name: flags, description: The versions cited in answers that users flagged as wrong.}
      - {name: question_results, description: "Each outcome of each question of the set, without its words."}
      - {name: step_runs, description: Each step of each run.}
      - {name: gate_results, description: Each expectation's result at each gate.}
