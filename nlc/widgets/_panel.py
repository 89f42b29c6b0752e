"""Controls that refit in the student's own Python."""

import html
import io
import warnings
from base64 import b64encode
from typing import Any

from matplotlib.figure import Figure

from nlc import _scene, datasets, plots
from nlc._inputs import functions
from nlc._installed import needs
from nlc.features import Linear, Polynomial, Sinusoid, Squares
from nlc.optimizers import GradientDescent
from nlc.training import Fit
from nlc.training import fit as refit
from nlc.training.derivatives import COSTS
from nlc.widgets import _shapes
from nlc.widgets._explorer import Explorer, State

with needs("widgets", "A widget"):
    import ipywidgets

STEPS = 200
BUILT_IN = [Linear(), Squares(), *(Polynomial(d) for d in (2, 3, 4, 6)), Sinusoid()]


def panel(data: datasets.Dataset | None = None, features: Any = None) -> "Panel":
    """Controls that refit as they move. It needs a running notebook; a web page shows a picture.

    Args:
        data: What to start with; by default the ``moons``. A CSV file can be uploaded instead.
        features: A transform of your own, offered first among the built-in ones.

    The panel's ``fit`` attribute is its latest :class:`nlc.Fit`, or ``None`` after an error.
    """
    if data is not None and not isinstance(data, datasets.Dataset):
        raise ValueError("data must be a Dataset, from nlc.datasets.load or read_csv.")
    return Panel(data or datasets.load("moons"), features)


class Panel(ipywidgets.VBox):
    def __init__(self, data: datasets.Dataset, features: Any) -> None:
        self._data = data
        self._transforms = ([] if features is None else [features]) + BUILT_IN
        self.fit: Fit | None = None
        self._controls = {
            "features": ipywidgets.Dropdown(
                description="Features",
                options=[(functions.name(f), n) for n, f in enumerate(self._transforms)],
                value=3 if features is None else 0,
            ),
            "cost": ipywidgets.Dropdown(description="Cost", options=list(COSTS)),
            "multiclass": ipywidgets.Dropdown(
                description="Strategy", options=[("joint", "joint"), ("One-versus-All", "ova")]
            ),
            "alpha": ipywidgets.FloatLogSlider(
                description="Step size", value=1, min=-3, max=2, step=0.25, continuous_update=False
            ),
            "normalize": ipywidgets.Checkbox(description="Normalize the inputs", value=True),
        }
        self._upload = ipywidgets.FileUpload(description="Upload CSV", accept=".csv,.tsv,.txt")
        self._message = ipywidgets.HTML()
        self._picture: Explorer | None = None
        row = ipywidgets.Box([*self._controls.values(), self._upload], layout={"flex_flow": "wrap"})
        self._top = (row, self._message)
        super().__init__(self._top)
        for control in self._controls.values():
            control.observe(self._refit, "value")
        self._upload.observe(self._refit, "value")
        self._refit()

    def _refit(self, change: Any = None) -> None:
        """Fit again, and show the result, its warnings, or the error in their place."""
        options = {name: control.value for name, control in self._controls.items()}
        features = self._transforms[options.pop("features")]
        descent = GradientDescent(options.pop("alpha"), STEPS)
        self.fit = None
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                if change and change["owner"] is self._upload and self._upload.value:
                    self._data = datasets.read_csv(io.BytesIO(self._upload.value[0]["content"]))
                fit = refit(self._data.x, self._data.y, features, optimizer=descent, **options)
                state = self._describe(fit)
            except Exception as error:  # the student's own function may raise anything
                self._say([f"{type(error).__name__}: {error}"])
                self.children: tuple[Any, ...] = self._top
                return
        self.fit = fit
        self._say([str(warning.message) for warning in caught])
        self._controls["multiclass"].disabled = len(fit.classes) == 2
        self._picture = self._picture or Explorer("explorers/result", state)
        self._picture._state = state
        self.children = (*self._top, self._picture)

    def _describe(self, fit: Fit) -> State:
        scene, wrong = _scene.of_fit(fit, self._data.input_names), fit.predict() != fit.y
        count = f"{wrong.sum()} of {len(wrong)}"
        return {
            "scene": _shapes.backdrop(scene),
            "frame": _shapes.frame(scene, 65, wrong),
            "costs": _shapes.cost_chart(fit.cost_history)[0],
            "verdict": f"Best of {STEPS} steps: cost {fit.cost:.4g}, {count} wrong",
        }

    def _say(self, messages: list[str]) -> None:
        # JupyterLab typesets nothing in an HTML widget, so $ stays as it is.
        style = "white-space: pre-wrap; line-height: 1.4; border-left: 4px solid; padding: 0 8px"
        self._message.value = "".join(
            f'<p role="alert" style="{style}">{html.escape(m)}</p>' for m in messages
        )

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return {**super()._repr_mimebundle_(**options), "text/html": self._still()}

    def _still(self) -> str:
        """What a page with no kernel shows in the panel's place."""
        pointer = (
            "<p><b>This panel needs Python.</b> Run this notebook in JupyterLab, as the "
            "introduction describes, to refit as you change the features, cost, strategy, step "
            "size and normalization, or upload a CSV file.</p>"
        )
        if self.fit is None:
            return pointer + self._message.value
        figure, image = Figure(figsize=(7.4, 3.3), layout="constrained"), io.BytesIO()
        plots.regions(self.fit, names=self._data.input_names, ax=figure.add_subplot(121))
        plots.cost_history(self.fit, ax=figure.add_subplot(122))
        figure.savefig(image, format="png")
        alt = html.escape(
            f"The panel's first fit: regions from {functions.name(self.fit.features)} that leave "
            f"{self.fit.errors()} of {len(self.fit.y)} points wrong, beside the cost at each step."
        )
        source = f"data:image/png;base64,{b64encode(image.getvalue()).decode()}"
        return f'<div class="nlc-still"><img alt="{alt}" src="{source}">{pointer}</div>'

    def __repr__(self) -> str:
        return "<nlc widget: panel>"
