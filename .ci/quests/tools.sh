# Puts a Python with NumPy, ruff and mypy first on the PATH.
tools="$PWD/target/quest-python"
if [ ! -x "$tools/bin/mypy" ]; then
  python3 -c 'import ensurepip' 2>/dev/null || need python3-venv
  python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet --no-compile --disable-pip-version-check numpy==2.4.6 ruff==0.17.8 mypy==2.5.0
fi
export PATH="$tools/bin:$PATH" PYTHONDONTWRITEBYTECODE=1
