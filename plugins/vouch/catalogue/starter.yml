# yaml-language-server: $schema=sources.schema.json
# The sources that Vouch may read. Keep this file in git and review its changes.
#
# This is the starter catalogue: a first draft, to be pruned to what your team needs. Its addresses were not fetched
# when it was written, and its tiers are a model's judgement. Run `vouch doctor` to check that each one answers.
#
# `max_documents` is the most new documents in one run; later runs take the rest.
# Untrusted sources are off, and once enabled each of their documents waits for an operator.
sources:
  # ---- Logos: reasoning and science ----

  # Refereed works at their publisher, and agencies speaking of their own work.
  - id: sep-bayesian-epistemology
    name: Stanford Encyclopedia of Philosophy, Bayesian Epistemology
    url: https://plato.stanford.edu/entries/epistemology-bayesian/
    kind: page
    tier: verified
    pillar: logos
    category: reference
    frequency: monthly

  - id: sep-decision-theory
    name: Stanford Encyclopedia of Philosophy, Decision Theory
    url: https://plato.stanford.edu/entries/decision-theory/
    kind: page
    tier: verified
    pillar: logos
    category: reference
    frequency: monthly

  - id: sep-scientific-method
    name: Stanford Encyclopedia of Philosophy, Scientific Method
    url: https://plato.stanford.edu/entries/scientific-method/
    kind: page
    tier: verified
    pillar: logos
    category: reference
    frequency: monthly

  - id: nist-data-analysis
    name: NIST/SEMATECH e-Handbook, Exploratory Data Analysis
    url: https://www.itl.nist.gov/div898/handbook/eda/eda.htm
    kind: site
    tier: verified
    pillar: logos
    category: reference
    frequency: monthly
    max_documents: 10

  - id: ioannidis-2005
    name: Ioannidis, Why Most Published Research Findings Are False
    url: https://journals.plos.org/plosmedicine/article?id=10.1371/journal.pmed.0020124
    kind: page
    tier: verified
    pillar: logos
    category: research
    frequency: once

  - id: plos-computational-biology
    name: PLOS Computational Biology
    url: https://journals.plos.org/ploscompbiol/feed/atom
    kind: feed
    tier: verified
    pillar: logos
    category: research
    frequency: weekly
    max_documents: 3

  - id: nist-news
    name: NIST news
    url: https://www.nist.gov/news-events/news/rss.xml
    kind: feed
    tier: verified
    pillar: logos
    category: official
    frequency: weekly
    max_documents: 5

  - id: fed-monetary-policy
    name: Federal Reserve, monetary policy releases
    url: https://www.federalreserve.gov/feeds/press_monetary.xml
    kind: feed
    tier: verified
    pillar: logos
    category: official
    frequency: weekly
    max_documents: 5

  - id: nasa-releases
    name: NASA news releases
    url: https://www.nasa.gov/news-release/feed/
    kind: feed
    tier: verified
    pillar: logos
    category: official
    frequency: daily
    max_documents: 5
    allow:
      - https://www.nasa.gov/
      - https://science.nasa.gov/

  # Preprints are moderated but not refereed, so they are not verified.
  - id: arxiv-language
    name: arXiv, Computation and Language
    url: https://export.arxiv.org/api/query?search_query=cat:cs.CL&max_results=10
    kind: arxiv
    tier: standard
    pillar: logos
    category: research
    frequency: weekly
    max_documents: 3

  - id: arxiv-statistical-methods
    name: arXiv, Statistical Methodology
    url: https://export.arxiv.org/api/query?search_query=cat:stat.ME&max_results=10
    kind: arxiv
    tier: standard
    pillar: logos
    category: research
    frequency: weekly
    max_documents: 3

  - id: arxiv-risk
    name: arXiv, Risk Management
    url: https://export.arxiv.org/api/query?search_query=cat:q-fin.RM&max_results=10
    kind: arxiv
    tier: standard
    pillar: logos
    category: research
    frequency: weekly
    max_documents: 3

  # Edited and signed, but reporting on the work of others.
  - id: quanta
    name: Quanta Magazine
    url: https://www.quantamagazine.org/feed/
    kind: feed
    tier: standard
    pillar: logos
    category: journalism
    frequency: daily
    max_documents: 5

  - id: our-world-in-data
    name: Our World in Data
    url: https://ourworldindata.org/atom.xml
    kind: feed
    tier: standard
    pillar: logos
    category: research
    frequency: weekly
    max_documents: 5

  - id: mit-research-news
    name: MIT News, research
    url: https://news.mit.edu/rss/research
    kind: feed
    tier: standard
    pillar: logos
    category: journalism
    frequency: daily
    max_documents: 5

  - id: knowable
    name: Knowable Magazine
    url: https://knowablemagazine.org/rss
    kind: feed
    tier: standard
    pillar: logos
    category: journalism
    frequency: weekly
    max_documents: 5

  - id: the-gradient
    name: The Gradient
    url: https://thegradient.pub/rss/
    kind: feed
    tier: standard
    pillar: logos
    category: essays
    frequency: monthly
    max_documents: 3

  - id: forecasting-textbook
    name: Hyndman and Athanasopoulos, Forecasting (third edition)
    url: https://otexts.com/fpp3/
    kind: site
    tier: standard
    pillar: logos
    category: reference
    frequency: monthly
    max_documents: 10

  - id: meadows-leverage-points
    name: Meadows, Leverage Points
    url: https://donellameadows.org/archives/leverage-points-places-to-intervene-in-a-system/
    kind: page
    tier: standard
    pillar: logos
    category: essays
    frequency: once

  # Forums and blogs.
  - id: lesswrong-curated
    name: LessWrong, curated posts
    url: https://www.lesswrong.com/feed.xml?view=curated-rss
    kind: feed
    tier: untrusted
    pillar: logos
    category: forum
    frequency: weekly
    max_documents: 5
    enabled: false

  - id: alignment-forum
    name: AI Alignment Forum
    url: https://www.alignmentforum.org/feed.xml
    kind: feed
    tier: untrusted
    pillar: logos
    category: forum
    frequency: weekly
    max_documents: 5
    enabled: false

  - id: statistical-modeling
    name: Statistical Modeling, Causal Inference, and Social Science
    url: https://statmodeling.stat.columbia.edu/feed/
    kind: feed
    tier: untrusted
    pillar: logos
    category: blog
    frequency: weekly
    max_documents: 5
    enabled: false

  # ---- Ethos: judgement and bias ----

  # Refereed works, classics, and codes from the bodies that issued them.
  - id: sep-fallacies
    name: Stanford Encyclopedia of Philosophy, Fallacies
    url: https://plato.stanford.edu/entries/fallacies/
    kind: page
    tier: verified
    pillar: ethos
    category: reference
    frequency: monthly

  - id: sep-bounded-rationality
    name: Stanford Encyclopedia of Philosophy, Bounded Rationality
    url: https://plato.stanford.edu/entries/bounded-rationality/
    kind: page
    tier: verified
    pillar: ethos
    category: reference
    frequency: monthly

  - id: sep-implicit-bias
    name: Stanford Encyclopedia of Philosophy, Implicit Bias
    url: https://plato.stanford.edu/entries/implicit-bias/
    kind: page
    tier: verified
    pillar: ethos
    category: reference
    frequency: monthly

  - id: kahneman-nobel-lecture
    name: Kahneman, Maps of Bounded Rationality
    url: https://www.nobelprize.org/uploads/2018/06/kahnemann-lecture.pdf
    kind: page
    tier: verified
    pillar: ethos
    category: classic
    frequency: once

  - id: nicomachean-ethics
    name: Aristotle, Nicomachean Ethics, books II, III and VI
    url: https://classics.mit.edu/Aristotle/nicomachaen.html
    kind: site
    tier: verified
    pillar: ethos
    category: classic
    frequency: once
    max_documents: 5
    allow:
      - https://classics.mit.edu/Aristotle/nicomachaen.2.ii.html
      - https://classics.mit.edu/Aristotle/nicomachaen.3.iii.html
      - https://classics.mit.edu/Aristotle/nicomachaen.6.vi.html

  - id: rfc-8280
    name: RFC 8280, Research into Human Rights Protocol Considerations
    url: https://www.rfc-editor.org/rfc/rfc8280.txt
    kind: page
    tier: verified
    pillar: ethos
    category: official
    frequency: once

  - id: human-rights-declaration
    name: Universal Declaration of Human Rights
    url: https://www.un.org/en/about-us/universal-declaration-of-human-rights
    kind: page
    tier: verified
    pillar: ethos
    category: official
    frequency: once

  - id: rfc-8890
    name: RFC 8890, The Internet is for End Users
    url: https://www.rfc-editor.org/rfc/rfc8890.txt
    kind: page
    tier: verified
    pillar: ethos
    category: official
    frequency: monthly

  - id: nist-ai-risk
    name: NIST AI Risk Management Framework 1.0
    url: https://nvlpubs.nist.gov/nistpubs/ai/NIST.AI.100-1.pdf
    kind: page
    tier: verified
    pillar: ethos
    category: official
    frequency: once

  - id: nist-ai-bias
    name: NIST SP 1270, on identifying and managing bias in AI
    url: https://nvlpubs.nist.gov/nistpubs/SpecialPublications/NIST.SP.1270.pdf
    kind: page
    tier: verified
    pillar: ethos
    category: official
    frequency: once

  - id: uk-nao-reports
    name: UK National Audit Office
    url: https://www.nao.org.uk/feed/
    kind: feed
    tier: verified
    pillar: ethos
    category: official
    frequency: weekly
    max_documents: 5

  # Signed work that checks claims, surveys opinion or watches over research.
  - id: iep-fallacies
    name: Internet Encyclopedia of Philosophy, Fallacies
    url: https://iep.utm.edu/fallacy/
    kind: page
    tier: standard
    pillar: ethos
    category: reference
    frequency: monthly

  - id: behavioral-scientist
    name: Behavioral Scientist
    url: https://behavioralscientist.org/feed/
    kind: feed
    tier: standard
    pillar: ethos
    category: essays
    frequency: weekly
    max_documents: 5

  - id: retraction-watch
    name: Retraction Watch
    url: https://retractionwatch.com/feed/
    kind: feed
    tier: standard
    pillar: ethos
    category: journalism
    frequency: daily
    max_documents: 5

  - id: data-colada
    name: Data Colada
    url: https://datacolada.org/feed
    kind: feed
    tier: standard
    pillar: ethos
    category: research
    frequency: monthly
    max_documents: 3

  - id: pew-research
    name: Pew Research Center
    url: https://www.pewresearch.org/feed/
    kind: feed
    tier: standard
    pillar: ethos
    category: research
    frequency: weekly
    max_documents: 5

  - id: factcheck-org
    name: FactCheck.org
    url: https://www.factcheck.org/feed/
    kind: feed
    tier: standard
    pillar: ethos
    category: journalism
    frequency: daily
    max_documents: 5

  - id: full-fact
    name: Full Fact
    url: https://fullfact.org/feed/
    kind: feed
    tier: standard
    pillar: ethos
    category: journalism
    frequency: daily
    max_documents: 5

  - id: undark
    name: Undark
    url: https://undark.org/feed/
    kind: feed
    tier: standard
    pillar: ethos
    category: journalism
    frequency: weekly
    max_documents: 5

  # Anyone can edit Wikipedia. The others are blogs or advocacy.
  - id: wikipedia-cognitive-biases
    name: Wikipedia, List of cognitive biases
    url: https://en.wikipedia.org/wiki/List_of_cognitive_biases
    kind: page
    tier: untrusted
    pillar: ethos
    category: reference
    frequency: monthly
    enabled: false

  - id: farnam-street
    name: Farnam Street
    url: https://fs.blog/feed/
    kind: feed
    tier: untrusted
    pillar: ethos
    category: blog
    frequency: weekly
    max_documents: 5
    enabled: false

  - id: 80000-hours
    name: 80,000 Hours
    url: https://80000hours.org/feed/
    kind: feed
    tier: untrusted
    pillar: ethos
    category: blog
    frequency: weekly
    max_documents: 5
    enabled: false

  - id: astral-codex-ten
    name: Astral Codex Ten
    url: https://www.astralcodexten.com/feed
    kind: feed
    tier: untrusted
    pillar: ethos
    category: blog
    frequency: weekly
    max_documents: 5
    enabled: false

  # ---- Pathos: psychology and wisdom ----

  # Refereed works, classics at a university's archive, and health authorities.
  - id: sep-stoicism
    name: Stanford Encyclopedia of Philosophy, Stoicism
    url: https://plato.stanford.edu/entries/stoicism/
    kind: page
    tier: verified
    pillar: pathos
    category: reference
    frequency: monthly

  - id: sep-emotion
    name: Stanford Encyclopedia of Philosophy, Emotion
    url: https://plato.stanford.edu/entries/emotion/
    kind: page
    tier: verified
    pillar: pathos
    category: reference
    frequency: monthly

  - id: meditations
    name: Marcus Aurelius, Meditations
    url: https://classics.mit.edu/Antoninus/meditations.html
    kind: site
    tier: verified
    pillar: pathos
    category: classic
    frequency: monthly
    max_documents: 5

  - id: enchiridion
    name: Epictetus, Enchiridion
    url: https://classics.mit.edu/Epictetus/epicench.html
    kind: page
    tier: verified
    pillar: pathos
    category: classic
    frequency: once

  - id: maslow-1943
    name: Maslow, A Theory of Human Motivation
    url: https://psychclassics.yorku.ca/Maslow/motivation.htm
    kind: page
    tier: verified
    pillar: pathos
    category: classic
    frequency: once

  - id: miller-1956
    name: Miller, The Magical Number Seven, Plus or Minus Two
    url: https://psychclassics.yorku.ca/Miller/
    kind: page
    tier: verified
    pillar: pathos
    category: classic
    frequency: once

  - id: nimh-psychotherapies
    name: National Institute of Mental Health, Psychotherapies
    url: https://www.nimh.nih.gov/health/topics/psychotherapies
    kind: page
    tier: verified
    pillar: pathos
    category: official
    frequency: monthly

  - id: who-mental-health
    name: World Health Organization, mental health fact sheet
    url: https://www.who.int/news-room/fact-sheets/detail/mental-health-strengthening-our-response
    kind: page
    tier: verified
    pillar: pathos
    category: official
    frequency: monthly

  - id: nhs-self-help
    name: NHS, mental health self-help
    url: https://www.nhs.uk/mental-health/self-help/
    kind: site
    tier: verified
    pillar: pathos
    category: official
    frequency: monthly
    max_documents: 10

  - id: medlineplus-stress
    name: MedlinePlus, Stress
    url: https://medlineplus.gov/stress.html
    kind: page
    tier: verified
    pillar: pathos
    category: official
    frequency: monthly

  # Edited magazines and signed reference articles.
  - id: iep-epictetus
    name: Internet Encyclopedia of Philosophy, Epictetus
    url: https://iep.utm.edu/epictetu/
    kind: page
    tier: standard
    pillar: pathos
    category: reference
    frequency: monthly

  - id: psyche
    name: Psyche
    url: https://psyche.co/feed.rss
    kind: feed
    tier: standard
    pillar: pathos
    category: essays
    frequency: weekly
    max_documents: 5

  - id: aeon
    name: Aeon
    url: https://aeon.co/feed.rss
    kind: feed
    tier: standard
    pillar: pathos
    category: essays
    frequency: weekly
    max_documents: 5

  - id: greater-good
    name: Greater Good Magazine
    url: https://greatergood.berkeley.edu/site/rss/articles
    kind: feed
    tier: standard
    pillar: pathos
    category: essays
    frequency: weekly
    max_documents: 5

  - id: the-transmitter
    name: The Transmitter
    url: https://www.thetransmitter.org/feed/
    kind: feed
    tier: standard
    pillar: pathos
    category: journalism
    frequency: weekly
    max_documents: 5

  - id: psychological-science-news
    name: Association for Psychological Science, news
    url: https://www.psychologicalscience.org/feed
    kind: feed
    tier: standard
    pillar: pathos
    category: journalism
    frequency: weekly
    max_documents: 5

  # Personal blogs, most of which sell books or courses.
  - id: the-marginalian
    name: The Marginalian
    url: https://www.themarginalian.org/feed/
    kind: feed
    tier: untrusted
    pillar: pathos
    category: blog
    frequency: weekly
    max_documents: 5
    enabled: false

  - id: daily-stoic
    name: Daily Stoic
    url: https://dailystoic.com/feed/
    kind: feed
    tier: untrusted
    pillar: pathos
    category: blog
    frequency: weekly
    max_documents: 5
    enabled: false

  - id: scott-young
    name: Scott H. Young
    url: https://www.scotthyoung.com/blog/feed/
    kind: feed
    tier: untrusted
    pillar: pathos
    category: blog
    frequency: weekly
    max_documents: 5
    enabled: false

  - id: james-clear
    name: James Clear
    url: https://jamesclear.com/feed
    kind: feed
    tier: untrusted
    pillar: pathos
    category: blog
    frequency: monthly
    max_documents: 5
    enabled: false

  # ---- Technical: documentation and practice ----

  # Each project's own manual or announcements, and standards from the bodies that set them.
  - id: python-tutorial
    name: The Python Tutorial
    url: https://docs.python.org/3/tutorial/
    kind: site
    tier: verified
    pillar: technical
    category: documentation
    frequency: monthly
    max_documents: 10

  - id: python-peps
    name: Newest Python Enhancement Proposals
    url: https://peps.python.org/peps.rss
    kind: feed
    tier: verified
    pillar: technical
    category: documentation
    frequency: weekly
    max_documents: 3

  - id: postgresql-concurrency
    name: PostgreSQL manual, Concurrency Control
    url: https://www.postgresql.org/docs/current/mvcc-intro.html
    kind: site
    tier: verified
    pillar: technical
    category: documentation
    frequency: monthly
    max_documents: 5
    allow:
      - https://www.postgresql.org/docs/current/transaction-iso.html
      - https://www.postgresql.org/docs/current/explicit-locking.html

  - id: sqlite-wal
    name: SQLite, Write-Ahead Logging
    url: https://www.sqlite.org/wal.html
    kind: page
    tier: verified
    pillar: technical
    category: documentation
    frequency: monthly
    allow:
      - https://www.sqlite.org/
      - https://sqlite.org/

  - id: airflow-concepts
    name: Apache Airflow, Core Concepts
    url: https://airflow.apache.org/docs/apache-airflow/stable/core-concepts/index.html
    kind: site
    tier: verified
    pillar: technical
    category: documentation
    frequency: monthly
    max_documents: 10

  - id: dbt-project-structure
    name: dbt, How we structure our dbt projects
    url: https://docs.getdbt.com/best-practices/how-we-structure/1-guide-overview
    kind: site
    tier: verified
    pillar: technical
    category: documentation
    frequency: monthly
    max_documents: 10

  - id: scikit-learn-pitfalls
    name: scikit-learn, Common pitfalls and recommended practices
    url: https://scikit-learn.org/stable/common_pitfalls.html
    kind: page
    tier: verified
    pillar: technical
    category: documentation
    frequency: monthly

  - id: kubernetes-workloads
    name: Kubernetes, Workloads
    url: https://kubernetes.io/docs/concepts/workloads/
    kind: site
    tier: verified
    pillar: technical
    category: documentation
    frequency: monthly
    max_documents: 10

  - id: rust-book
    name: The Rust Programming Language
    url: https://doc.rust-lang.org/book/
    kind: site
    tier: verified
    pillar: technical
    category: documentation
    frequency: monthly
    max_documents: 10

  - id: go-blog
    name: The Go Blog
    url: https://go.dev/blog/feed.atom
    kind: feed
    tier: verified
    pillar: technical
    category: official
    frequency: weekly
    max_documents: 5

  - id: typescript-handbook
    name: The TypeScript Handbook
    url: https://www.typescriptlang.org/docs/handbook/intro.html
    kind: site
    tier: verified
    pillar: technical
    category: documentation
    frequency: monthly
    max_documents: 10
    allow:
      - https://www.typescriptlang.org/docs/handbook/2/

  - id: nodejs-security
    name: Node.js security releases
    url: https://nodejs.org/en/feed/vulnerability.xml
    kind: feed
    tier: verified
    pillar: technical
    category: official
    frequency: daily
    max_documents: 5

  - id: mdn-http
    name: MDN, HTTP guides
    url: https://developer.mozilla.org/en-US/docs/Web/HTTP/Guides/Overview
    kind: site
    tier: verified
    pillar: technical
    category: documentation
    frequency: monthly
    max_documents: 10

  - id: rfc-9110
    name: RFC 9110, HTTP Semantics
    url: https://www.rfc-editor.org/rfc/rfc9110.html
    kind: page
    tier: verified
    pillar: technical
    category: specification
    frequency: once

  - id: wcag
    name: Web Content Accessibility Guidelines 2.2
    url: https://www.w3.org/TR/WCAG22/
    kind: page
    tier: verified
    pillar: technical
    category: specification
    frequency: monthly

  - id: owasp-cheat-sheets
    name: OWASP Cheat Sheet Series
    url: https://cheatsheetseries.owasp.org/sitemap.xml
    kind: sitemap
    tier: verified
    pillar: technical
    category: documentation
    frequency: monthly
    max_documents: 10
    allow:
      - https://cheatsheetseries.owasp.org/cheatsheets/

  # Edited accounts of practice.
  - id: sre-book
    name: Google, Site Reliability Engineering
    url: https://sre.google/sre-book/table-of-contents/
    kind: site
    tier: standard
    pillar: technical
    category: reference
    frequency: monthly
    max_documents: 5
    allow:
      - https://sre.google/sre-book/

  - id: martin-fowler
    name: martinfowler.com
    url: https://martinfowler.com/feed.atom
    kind: feed
    tier: standard
    pillar: technical
    category: essays
    frequency: weekly
    max_documents: 5

  - id: lwn
    name: LWN.net
    url: https://lwn.net/headlines/rss
    kind: feed
    tier: standard
    pillar: technical
    category: journalism
    frequency: daily
    max_documents: 5

  - id: marc-brooker
    name: Marc Brooker, on distributed systems
    url: https://brooker.co.za/blog/rss.xml
    kind: feed
    tier: standard
    pillar: technical
    category: essays
    frequency: monthly
    max_documents: 3

  - id: ars-technica
    name: Ars Technica, information technology
    url: https://feeds.arstechnica.com/arstechnica/technology-lab
    kind: feed
    tier: standard
    pillar: technical
    category: journalism
    frequency: daily
    max_documents: 5
    allow:
      - https://arstechnica.com/

  # Users' posts, personal blogs and vendors' announcements.
  - id: hacker-news
    name: Hacker News
    url: https://news.ycombinator.com/rss
    kind: feed
    tier: untrusted
    pillar: technical
    category: forum
    frequency: daily
    max_documents: 5
    enabled: false

  - id: simon-willison
    name: Simon Willison's Weblog
    url: https://simonwillison.net/atom/entries/
    kind: feed
    tier: untrusted
    pillar: technical
    category: blog
    frequency: weekly
    max_documents: 5
    enabled: false

  - id: hugging-face-blog
    name: Hugging Face blog
    url: https://huggingface.co/blog/feed.xml
    kind: feed
    tier: untrusted
    pillar: technical
    category: marketing
    frequency: weekly
    max_documents: 5
    enabled: false

  - id: openai-news
    name: OpenAI news
    url: https://openai.com/news/rss.xml
    kind: feed
    tier: untrusted
    pillar: technical
    category: marketing
    frequency: weekly
    max_documents: 5
    enabled: false

blocked: []
