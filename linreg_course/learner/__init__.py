"""The learner's side: the workspace, JupyterLab, checks, hints and points."""
