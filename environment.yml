name: ascend-sim
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - greenlet>=3.0
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - nbval>=0.11
  - numpy>=2.0
  - psutil>=5.9
  - pip
  - pip:
      - --editable .
