# `mkdocs serve` shows the manual as a site. The pages link to the README, the examples and the Android guide, so the
# whole checkout is the docs folder.
site_name: Shuangsheng 双升
docs_dir: .
site_dir: build/site
exclude_docs: |
  /*
  !/*.md
  !/docs/
  !/examples/
  !/configs/*.toml
  !/checkpoints/README.md
  !/export/android/*.md
  __pycache__/
plugins: [search, same-dir]
theme:
  name: material
  font: false # the site loads nothing from elsewhere
  features: [navigation.sections, content.code.copy]
markdown_extensions:
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } } # the same anchors as in plain files
validation:
  omitted_files: warn
  anchors: warn
  unrecognized_links: warn
nav:
  - README.md
  - README.zh.md
  - docs/tutorial.md
  - Guides:
      - docs/training.md
      - docs/algorithms.md
      - docs/bring-your-own.md
      - docs/benchmarking.md
      - docs/export.md
      - docs/play.md
  - Android:
      - export/android/README.md
      - export/android/OWN_REFEREE.md
      - export/android/ANY_NETWORK.md
      - export/android/PORTING.md
  - Reference:
      - docs/glossary.md
      - docs/reference/rules.md
      - docs/reference/api.md
      - docs/reference/commands.md
      - docs/reference/settings.md
      - docs/reference/environment.md
      - docs/reference/observations.md
      - docs/reference/agents.md
      - docs/reference/search.md
      - docs/reference/reasons.md
      - docs/reference/protocol.md
      - docs/reference/hooks.md
      - docs/reference/metrics.md
      - docs/reference/arena.md
      - docs/reference/exports.md
      - docs/reference/table.md
      - docs/reference/formats.md
      - docs/reference/speed.md
  - Project:
      - checkpoints/README.md
      - docs/architecture.md
      - CHANGELOG.md
