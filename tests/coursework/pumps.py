"""Answers to hw4's question 2, as a student would type them. None reads the key.

`python -m tests.coursework.pumps 40` grades each of them under 40 secrets.
"""

import sys
from collections import Counter

from tests.coursework.kit import added, edited, graded, load, released

# Plain NumPy: products of two measurements, chosen one at a time by a quick least-squares fit.
PRODUCTS = """
medians = np.nanmedian(given.x, axis=1)
words = [sorted({word.lower() for word in row} - {""}) for row in given.text.tolist()]

def inputs_of(table):
    x = table[MEASURED].to_numpy()
    text = [np.char.lower(table[name].to_numpy().astype(str)) for name in TEXT]
    one_hot = [row == word for row, known in zip(text, words) for word in known]
    return np.vstack([np.where(np.isnan(x), medians, x).T, np.isnan(x).T, one_hot])

x = inputs_of(table)
z = (x[:8] - x[:8].mean(1, keepdims=True)) / x[:8].std(1, keepdims=True)
pairs = []

def unexplained(pair):
    f = np.vstack([np.ones(4000), z, *(z[a] * z[b] for a, b in [*pairs, pair])])
    return np.sum((np.linalg.solve(f @ f.T, f @ given.y) @ f - given.y) ** 2)

for _ in range(5):
    rest = [(a, b) for a in range(8) for b in range(a, 8) if (a, b) not in pairs]
    pairs.append(min(rest, key=unexplained))

def products(x):
    return np.vstack([x, *(x[a] * x[b] for a, b in pairs)])

fit = nlc.fit(x, given.y, products, l2=1e-4)
surprise = np.abs(given.y - fit.probabilities()[1]) > 0.9
careless = max(sorted(set(given.inspector)), key=lambda n: surprise[given.inspector == n].mean())
trusted = given.inspector != careless
fit = nlc.fit(x[:, trusted], given.y[trusted], products, l2=1e-4)

def decide(table):
    return fit.probabilities(inputs_of(table))[1] > 1 / 11
"""

# A pipeline: a layer of tanh units on the measurements in which faulty pumps differ most.
LAYER = """
import autograd.numpy as anp
from sklearn.compose import make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from nlc.estimator import FeatureClassifier

def unlike(name):
    fifth = table[name].rank(pct=True).mul(4.999) // 1
    return table.assign(y=given.y).groupby(fifth)["y"].mean().std()

kept = sorted(MEASURED, key=unlike)[-4:]

def layer(x, v):
    return anp.concatenate([anp.tanh(v[:, :1] + anp.dot(v[:, 1:], x[:4])), x[4:]])

lower = FunctionTransformer(lambda text: text.fillna("").map(str.lower))
columns = make_column_transformer(
    (SimpleImputer(strategy="median"), kept),
    (MissingIndicator(features="all"), kept),
    (make_pipeline(lower, OneHotEncoder(handle_unknown="ignore", sparse_output=False)), TEXT),
)
network = FeatureClassifier(nlc.features.Parameterized(layer, (6, 5)), l2=1e-4)
trusted = given.inspector != table.assign(y=given.y).groupby(given.inspector)["y"].mean().idxmax()
pipeline = make_pipeline(columns, network).fit(table[trusted], given.y[trusted])

def decide(table):
    return (pipeline.predict_proba(table)[:, 1] > 1 / 11).tolist()
"""

DEFAULT = """
default = nlc.fit(as_numbers(table), given.y)

def decide(table):
    return default.predict(as_numbers(table))
"""

THRESHOLD = DEFAULT.replace(
    "predict(as_numbers(table))", "probabilities(as_numbers(table))[1] > 1 / 11"
)


def first_rule():
    """The master's answer to question 1, which also defines as_numbers."""
    return next(cell.source for cell in load("hw4").solved.cells if "def first_rule" in cell.source)


def marked(answer, secret=0):
    id = f"s{secret}"
    notebook = edited(released("hw4", id, secret=secret), "def decide(table):\n    ...", answer)
    return graded("hw4", added(notebook, "def first_rule(table):", first_rule()), id, secret)


if __name__ == "__main__":
    for name in ("PRODUCTS", "LAYER", "DEFAULT", "THRESHOLD"):
        marks = Counter(marked(globals()[name], s).points["q2"] for s in range(int(sys.argv[1])))
        print(name, *(f"{points:g} points: {n} times" for points, n in marks.items()), flush=True)
