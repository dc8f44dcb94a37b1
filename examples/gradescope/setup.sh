#!/usr/bin/env bash
# Gradescope's image has Python 3.10, which its own harness needs and the course cannot use.
# So the course gets a Python and an environment of its own, and python3 stays as it is.
set -euo pipefail
here="$(cd "$(dirname "$0")" && pwd)"

python3 -m pip install --quiet --target "$here/uv" uv
"$here/uv/bin/uv" venv --python 3.12 "$here/venv"
"$here/uv/bin/uv" pip install --python "$here/venv" --compile-bytecode "$here"/linreg_course-*.whl
