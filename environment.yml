# From the top of a checkout: conda env create -f environment.yml
name: stylevote
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - chardet>=7
  - click>=8.2
  - datasets
  - filelock
  - huggingface_hub
  - ipykernel
  - joblib
  - jupyter-book>=1,<2
  - jupyter_client
  - jupyterlab
  - jupytext
  - markdown-it-py
  - matplotlib-base
  - mdit-py-plugins
  - nbformat
  - numpy>=2
  - pandas>=3
  - papermill
  - platformdirs
  - pyarrow
  - pydantic>=2
  - pyphen
  - pyromark
  - python-calamine
  - python-xxhash
  - pyyaml
  - pyzmq
  - regex
  - requests
  - rich
  - scikit-learn
  - scipy
  - seaborn-base
  - statsmodels
  - textstat=0.7.13
  - threadpoolctl
  - pip
  # The package itself, and what conda-forge lacks: sphinx-mathjax-offline and stopwordsiso.
  - pip:
      - --editable .
