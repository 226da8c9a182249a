"""Print, as JSON, the versions of the Jupyter packages that are new enough."""

import json
import sys
from importlib import import_module, metadata, util

NEEDS = {
    "jupyterlab": ((4, 0), "jupyterlab.labapp"),
    "nbconvert": ((7, 6), "nbconvert.preprocessors"),
    "nbgrader": ((0, 9), "nbgrader.apps"),
}

found: dict[str, str] = {}
for name, (oldest, module) in NEEDS.items():
    if util.find_spec(name) is None:
        continue
    version = metadata.version(name)
    if tuple(int(part) for part in version.split(".")[:2]) >= oldest:
        found[name] = version
        if "--import" in sys.argv:
            import_module(module)
print(json.dumps(found))
