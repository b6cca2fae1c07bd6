# Puts a Python with NumPy, jsonschema, ruff and mypy first on the PATH. Checks that run side by side share it.
tools="$PWD/target/python"
python3 -c 'import ensurepip' 2>/dev/null || need python3-venv
(
  flock 9
  [ -x "$tools/bin/jsonschema" ] && exit
  python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet --no-compile --disable-pip-version-check jsonschema==4.25.1 types-jsonschema numpy==2.4.6 ruff==0.17.8 mypy==2.5.0
) 9>"$tools.lock"
export PATH="$tools/bin:$PATH" PYTHONDONTWRITEBYTECODE=1
