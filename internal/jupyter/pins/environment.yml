name: optlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - jupyterlab=4.6.4
  - nbconvert-core=7.17.2
  - nbgrader=0.9.5
