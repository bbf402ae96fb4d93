# Jupyter Book's settings. Both `stylevote build` and `jupyter-book build .` run the notebooks and lay them out first.
title: What wins a vote?
author: ""
copyright: ""

# A book on a user's own votes takes this title, and these captions for the parts of _toc.yml. {name} names the votes.
own_votes:
  title: What wins a vote in {name}?
  captions:
    The paper: The study on these votes

execute:
  execute_notebooks: "off" # the extension below runs them
  stderr_output: remove

parse:
  # No linkify or substitution: they would act on models' names.
  myst_enable_extensions: [colon_fence, deflist, dollarmath, smartquotes]

html:
  use_multitoc_numbering: false

latex:
  use_jupyterbook_latex: false

bibtex_bibfiles: [book/references.bib]

sphinx:
  config:
    # In full, to leave out the extensions that load scripts from other hosts.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments # idle, but Jupyter Book sets its options
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - sphinxcontrib.bibtex
      - stylevote.build.sphinx_extension
    language: en
    smartquotes: false # MyST's own spares the marks that are escaped
    myst_heading_anchors: 3
    nb_code_prompt_show: Code
    nb_code_prompt_hide: Code
    numfig_format: { figure: Figure %s, table: Table %s, code-block: Listing %s, section: Section %s }
    bibtex_default_style: unsrt
    bibtex_reference_style: author_year
    bibtex_cite_id: "{key}"
    mathjax3_config:
      options: { enableMenu: false } # the menu fetches other renderers
    html_static_path: [book/static]
    html_css_files: [book.css, exhibits.css, ranking.css]
    html_js_files:
      - [controls.js, { defer: defer }]
      - [downloads.js, { defer: defer }]
      - [ranking.js, { defer: defer }]
      - [tables.js, { defer: defer }]
    html_favicon: book/static/icon.svg
    templates_path: [book/templates]
    html_additional_pages: { search: search.html }
    html_use_index: false
    html_context: { default_mode: auto }
    html_theme_options:
      home_page_in_toc: true
      navbar_persistent: []
      use_fullscreen_button: false
      search_bar_text: Search this book
      footer_content_items: [extra-footer.html]
      extra_footer: >-
        An independent replication of <i>What Wins a Vote?</i> by Zilinskas, Farzana and Benavent (2026),
        made with stylevote.
