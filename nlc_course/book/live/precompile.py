"""Compile the modules that a first run imports, which would otherwise take half of the wait.

js/precompile.mjs runs this in Pyodide, as the book is built. It also shows that the payload works.
"""

import marshal
import re
import sys
import zipfile
from importlib.util import MAGIC_NUMBER
from typing import Any

UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # a header that no source file has to match

if __name__ == "__main__":
    import runner

    import nlc

    data = nlc.datasets.load("moons")
    runner.picture(nlc.fit(data.x, data.y, init="random"))
    modules: list[Any] = [*sys.modules.values()]
    specs = {m.__spec__.origin: m.__spec__ for m in modules if getattr(m, "__spec__", None)}
    with zipfile.ZipFile("/compiled.zip", "w") as archive:
        for path in sorted(path for path in specs if str(path).endswith(".py")):
            code = marshal.dumps(specs[path].loader.get_code(specs[path].name))
            name = re.split(r"\.zip/|site-packages/", path)[1]
            archive.writestr(f"{name}c", MAGIC_NUMBER + UNCHECKED + code)
