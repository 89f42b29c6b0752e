"""Names that released programs and pickles use, tied to where the things are now.

They are kept here so that the core reads as the book prints it. tests/released holds them.
"""

import sys

from nlc import model, optimizers
from nlc.training import result
from nlc.training.lbfgs import LBFGS
from nlc.training.methods import Automatic
from nlc.training.newton import Newton


def keep_old_names() -> None:
    sys.modules["nlc._fit"] = result  # where a pickle of 6a810ee looks for Fit
    vars(model).update(combination=lambda theta: model.pairs(theta)[0][1])
    vars(optimizers).update(
        Newton=Newton,
        LBFGS=LBFGS,
        value_and_grad=lambda g: Automatic(g).value_and_grad,  # g may bring its own
    )
