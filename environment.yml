# From the top of the course's source:  conda env create -f environment.yml
name: linreg-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - beautifulsoup4>=4.13.5
  - click>=8.2
  - formulaic>=1.2.2
  - ipykernel>=6.17.1
  - ipywidgets>=7.7.1
  - jinja2>=3.1
  - jupyterlab>=4.4
  - markupsafe>=2.1
  - matplotlib-base>=3.10
  - mistune>=3.1
  - nbclient>=0.10
  - nbformat>=5.10
  - numpy>=2.1.3
  - openpyxl>=3.1.5
  - pandas>=2.2.3
  - pillow>=11
  - psutil>=5.9.5
  - pylatexenc>=2.10
  - pyyaml>=6
  - scikit-learn>=1.6.1
  - scipy>=1.15
  - statsmodels>=0.14.6
  - tqdm>=4.67
  # For the tests
  - hypothesis>=6.130
  - nbval>=0.11
  - pytest>=8.3
  - pytest-xdist>=3.6
  - pip
  - pip:
      - hyperopt>=0.3 # conda-forge's is too old
      - -e .
