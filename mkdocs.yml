# The manual as a site. docs/development.md says how to build it.
site_name: hmm_pos
site_description: Raw text to words, part-of-speech tags and lemmas
use_directory_urls: false
extra_css: [style.css]

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - tables
  - toc: { permalink: true }

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - index.md
  - How to:
      - how-to/replace-nltk.md
      - how-to/replace-spacy.md
      - how-to/data-frame-or-corpus.md
      - how-to/another-language.md
      - how-to/train.md
      - how-to/teach-the-hmm.md
      - how-to/recipes.md
  - Reference:
      - reference/api.md
      - reference/commands.md
      - reference/python.md
      - reference/cli.md
      - reference/files.md
      - reference/languages.md
      - reference/tags.md
      - reference/lemmas.md
      - reference/phrases.md
      - reference/options.md
      - reference/little-data.md
      - reference/teaching.md
      - reference/textbook.md
      - reference/nltk.md
      - reference/spacy.md
      - reference/model-file.md
  - Explanation:
      - explanation/model.md
      - explanation/splitting.md
      - explanation/lemmatizing.md
      - explanation/accuracy.md
      - explanation/speed.md
      - explanation/model-card.md
      - explanation/glossary.md
  - development.md
