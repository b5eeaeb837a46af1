- id: coherlint
  name: coherlint
  description: Check how the prose of each changed file hangs together.
  entry: coherlint check
  language: python
  files: &prose (?i)\.(md|markdown|mdown|mkd|mdx|qmd|rmd|rst|rest|adoc|asciidoc|ipynb|tex)$
  require_serial: true
- id: coherlint-staged
  name: coherlint (staged lines)
  description: Report only the findings that the commit touches.
  entry: coherlint check --staged --only-named
  language: python
  files: *prose
  require_serial: true
  always_run: true # a commit that only deletes a page can break the links to it
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
- id: coherlint-fix
  name: coherlint (fix)
  description: Apply the safe fixes to each changed file, and report what is left.
  entry: coherlint check --fix
  language: python
  files: *prose
  require_serial: true
