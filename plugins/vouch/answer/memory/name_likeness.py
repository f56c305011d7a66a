"""How much a word, taken alone, sounds like a person's name.

The embedder knows that Jenkins and Kafka keep company with software, and Priya with people. A ridge regression over
the examples below reads that knowledge out, and is fitted at first use so that it suits whichever embedder is set.
"""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from vouch.models import Embedder

_PEOPLE = """James, Mary, Robert, Linda, Michael, Susan, David, Emily, Steve, Kate, Joe, Liz, Greg, Hannah, Luke,
Zoe, Mohammed, Aisha, Yusuf, Layla, Rahul, Ananya, Deepak, Lakshmi, Ming, Xiaoling, Hiroshi, Akiko, Minh, Jisoo,
Chinedu, Ngozi, Kofi, Thandiwe, Carlos, Lucia, Joao, Giulia, Pierre, Amelie, Jurgen, Anke, Bjorn, Sanna, Dmitri,
Olga, Piotr, Zeynep, Eitan, Niamh, Smith, Johnson, Taylor, Murphy, Garcia, Rossi, Schneider, Kowalski, Ivanov, Wang,
Suzuki, Singh, Haddad, Adeyemi, Lindgren, McAllister, Laura Bennett, Peter Walsh, Chris Wood, Amy Green, Sanjay
Gupta, Li Na, Kenji Mori, Sofia Herrera, Hassan Karimi, Grace Mwangi, Anna de Vries, Marek Novak, Tessa Marlow, Ruben
Stone, Ivy Brook, Stavros, Eleni, Cormac, Aoife, Padraig, Gareth, Rhiannon, Torvald, Sigrid, Joost, Femke, Dietmar,
Wiebke, Laszlo, Reka, Vaclav, Jadwiga, Goran, Milica, Bogdan, Ilinca, Mehmet, Gulsen, Farhad, Shirin, Khalid, Samira,
Rashida, Babatunde, Folake, Emeka, Adaeze, Kwabena, Sipho, Nomvula, Tesfaye, Amadou, Venkat, Shreya, Harpreet,
Anirudh, Nasreen, Somchai, Budi, Siti, Thuy, Haruto, Seojun, Zhiwei, Joaquin, Itzel, Thiago, Iker, Gianluca, Benoit,
Maelle, Aroha, Kalani, Tuomas, Osric Pellham, Imke Brandsma, Olumide Fashola, Ragnhild Eide, Tobias Underhill, Meera
Krishnan, Dougal Ferris"""
_THINGS = """Zabbix, Nagios, Traefik, Keycloak, Kibana, Looker, Postman, Debian, Heroku, Xero, Lenovo, Thunderbird,
Mattermost, Bitbucket, Podman, Homebrew, Logitech, Netgear, Moodle, Drupal, Sydney, Tampere, Cordoba, Gdansk, Accra,
Jenkins, Kafka, Django, Cassandra, Redis, Docker, Kubernetes, Ansible, Prometheus, Nginx, Apache, Maven, Python,
Java, Rust, Perl, Haskell, Linux, Ubuntu, Fedora, Windows, Excel, Outlook, Slack, Jira, Zoom, Chrome, Emacs, Oracle,
Snowflake, Tableau, Spark, Pandas, Celery, Sentry, Vault, Helm, Okta, Stripe, Figma, Gemini, Google, Amazon, Dell,
Cisco, Siemens, Toyota, Bosch, Nikon, Ikea, Visual Studio, Google Drive, Red Hat, Microsoft Teams, Raspberry Pi,
Active Directory, Power Query, Goldman Sachs, London, Paris, Munich, Lisbon, Osaka, Nairobi, Mumbai, Denver, Leeds,
Ghent, Brazil, Kenya, Norway, Texas, Asia, New York, San Diego, Hong Kong, Cape Town, Baker Street, Lake Geneva,
German, Spanish, Monday, Friday, January, October, Christmas, Finance, Marketing, Legal, Support, Human Resources,
Project Falcon, backups, restart, deploy, staging, printer, invoice, meeting, always, please, remember, check, use,
avoid, yesterday, nobody, customers, manager, engineer, colleague, team, doctor, sister, coffee, kitchen, garden,
bread, dog, tests, logs, cache, server, upgrade, found, says, needs, slow, broken, blue, morning, holiday, honey,
bridge, note"""
# Well-known products that the embedder takes for people.
_NAMESAKES = """Alembic Alacritty Alexa Angular Apollo Argo Asana Athena Aurora Babel Bazel Caddy Calibre Claude
Cortana Cypress Dagster Darwin Deno Elixir Ember Erlang Flyway Gatsby Grafana Gradle Gunicorn Helix Hugo Istio Jaeger
Jasmine Jekyll Jupyter Kakoune Kali Keras Kerberos Kotlin Laravel Loki Lua Manjaro Miro Mocha Neovim Nomad Ollama
Pascal Paxos Presto Pulumi Ruby Safari Scala Selenium Sidekiq Siri Svelte Tesla Thanos Tomcat Trello Trino Vim Vite
Watson Yarn Zed Zotero Zulip"""
_PRODUCTS = frozenset(_NAMESAKES.split())
_PRODUCT_LIKENESS = -0.6
_RIDGE = 0.5

_fitted: WeakKeyDictionary[Embedder, tuple[np.ndarray, float]] = WeakKeyDictionary()


def name_likeness(embedder: Embedder, phrases: Sequence[str]) -> list[float]:
    """About 1 for a name, and about -1 for a tool, a place or an ordinary word."""
    if embedder not in _fitted:
        _fitted[embedder] = _fit(embedder)
    weights, offset = _fitted[embedder]
    scores = zip(phrases, embedder.embed(phrases) @ weights + offset, strict=True)
    return [_PRODUCT_LIKENESS if phrase.capitalize() in _PRODUCTS else float(score) for phrase, score in scores]


def _fit(embedder: Embedder) -> tuple[np.ndarray, float]:
    people, things = (" ".join(listed.split()).split(", ") for listed in (_PEOPLE, _THINGS))
    vectors, labels = embedder.embed(people + things), np.array([1.0] * len(people) + [-1.0] * len(things))
    centre = vectors.mean(axis=0)
    spread = vectors - centre
    weights = spread.T @ np.linalg.solve(spread @ spread.T + _RIDGE * np.eye(len(labels)), labels - labels.mean())
    return weights, float(labels.mean() - centre @ weights)
