import numpy as np

from vouch.wiki.material import unit
from vouch.wiki.topics.clustering import LARGEST_TOPIC, cluster, divide, inherit_ids


def test_a_large_topic_gets_subtopics_and_a_small_distinct_one_survives():
    random = np.random.default_rng(0)
    field, other, *themes = unit(random.normal(size=(6, 384)))
    centres = [field + 0.7 * theme for theme in themes for _ in range(22)] + [other] * 6
    large, small = cluster(unit(np.array(centres) + random.normal(size=(94, 384)) / 20).astype(np.float32))
    assert sorted(rows.tolist() for rows in large) == [list(range(start, start + 22)) for start in (0, 22, 44, 66)]
    assert [rows.tolist() for rows in small] == [list(range(88, 94))]


def test_copies_of_one_text_are_one_topic():
    ((rows,),) = cluster(unit(np.ones((2 * LARGEST_TOPIC, 32), np.float32)))
    assert len(rows) == 2 * LARGEST_TOPIC


def test_the_larger_part_of_a_split_topic_keeps_its_id():
    assert inherit_ids(["ab", "cdexyz", "q"], {"topic-1": "abcde"}) == {1: "topic-1"}


def test_links_bring_a_page_to_its_subject_and_an_odd_page_joins_none():
    random = np.random.default_rng(0)
    manual, first, second, odd, vague = unit(random.normal(size=(5, 384)))
    pages = [manual + each for each in (*[first] * 4, *[second] * 4, odd, vague + first / 3)]
    vectors = unit(np.array(pages) + random.normal(size=(10, 384)) / 30).astype(np.float32)
    unlinked = [set() for _ in pages]
    assert sorted(rows.tolist() for rows in divide(vectors, unlinked)) == [[0, 1, 2, 3], [4, 5, 6, 7]]
    assert [0, 1, 2, 3, 9] in [rows.tolist() for rows in divide(vectors, [*unlinked[:9], {0, 1, 2, 3}])]
