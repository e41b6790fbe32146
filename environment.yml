name: ascend-sim
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - greenlet>=3.0
  - ipython>=8.13
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyter_core>=5.3
  - jupyter_server>=2.4
  - jupyterlab>=4.2
  - jupyterlab_server>=2.27
  - matplotlib-base>=3.9
  - ml_dtypes>=0.5
  - nbval>=0.11
  - numpy>=2.0
  - packaging>=23
  - platformdirs>=3.0
  - psutil>=5.9
  - tqdm>=4.66
  - pip
  - pip:  # it also brings what conda-forge lacks: new chardet and wcwidth, Chinese menus, ziglang
      - --editable .[cpp]
