"""The libraries that the commands need. A test holds these to pyproject.toml."""

EXTRAS = {
    "coursework": "otter-grader ipython nbformat platformdirs psutil tqdm pandas beautifulsoup4",
    "notebooks": (
        "pandas beautifulsoup4 scikit-learn anywidget ipywidgets jupyterlab jupytext otter-grader"
    ),
}
