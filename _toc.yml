format: jb-book
root: notebooks/00_overview
parts:
  - caption: The paper
    chapters:
      - file: notebooks/01_introduction
      - file: notebooks/02_data
      - file: notebooks/03_methods
      - file: notebooks/04_formatting
      - file: notebooks/05_language
      - file: notebooks/06_depth
      - file: notebooks/07_topics
      - file: notebooks/08_robustness
      - file: notebooks/09_external
      - file: notebooks/10_discussion
      - file: notebooks/11_scorecard
      - file: book/references
  - caption: Further
    chapters:
      - file: notebooks/16_elsewhere
      - file: notebooks/17_judges
      - file: notebooks/12_leaderboard
      - file: notebooks/13_stress_tests
      - file: notebooks/14_known_truth
      - file: notebooks/15_experiment
  - caption: Manual
    chapters:
      - file: book/manual/own-votes
      - file: book/manual/audit-a-judge
      - file: book/manual/audit-preferences
      - file: book/manual/weekly-board
      - file: book/manual/sources
      - file: book/manual/commands
      - file: book/manual/parameters
      - file: book/manual/tutorial
      - file: book/manual/api
      - file: book/manual/methods
      - file: book/manual/measures
      - file: book/manual/performance
      - file: book/manual/limits
      - file: book/manual/code
