"""Training: what joins the features, the model, a cost and an optimizer.

``fitting`` checks the arguments and sets up an ``objective``, or one per class. ``solve`` minimizes
each from its ``starts``, by one of the ``methods``, and ``convergence`` tests where it ended.
``result`` holds the Fit, and ``classifier`` the view of it that pictures use.
``derivatives`` and ``chain_rule`` are the fast gradients.
"""

from nlc.training.fitting import fit
from nlc.training.result import Fit, classifier_of, labelled

__all__ = ["Fit", "classifier_of", "fit", "labelled"]  # Fit and fit are public, in nlc
