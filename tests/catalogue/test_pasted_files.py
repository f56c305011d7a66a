from vouch.catalogue.parser import parse_catalogue
from vouch.settings import load_settings, read_config_text


def test_no_break_spaces_from_a_web_page_count_as_spaces_outside_values(tmp_path):
    entry = (
        "sources:\n  - id: ropes\n    url: https://ropes.example/\n    kind: page\n    tier: standard\n    name: A B\n"
    )
    (path := tmp_path / "sources.yml").write_text(entry.replace(" ", "\xa0"))
    (tmp_path / "vouch.toml").write_text("parallel_fetches\xa0=\xa04\n")
    [source] = parse_catalogue(read_config_text(path), path).sources
    assert (source.id, source.name, load_settings(tmp_path).parallel_fetches) == ("ropes", "A\xa0B", 4)
