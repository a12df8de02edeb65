#!/usr/bin/env bash
# Builds, repairs and tests a wheel for each Python named, on this machine and without Docker.
#
# usage: wheels/linux.sh PYTHON... [-- pytest options]
set -euo pipefail

pythons=()
while (($#)) && [[ $1 != -- ]]; do
    pythons+=("$("$1" -c 'import sys; print(sys.executable)')")
    shift
done
((${#pythons[@]})) || { sed -n 's/^# usage/usage/p' "$0" >&2; exit 2; }
pytest_options=("${@:2}")

cd "$(dirname "$0")/.."
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH PYTHONDONTWRITEBYTECODE
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_QUIET=1
# Python's own link command would leave its library folder in the wheel, as an RPATH.
export CC=${CC:-gcc} LDSHARED="${CC:-gcc} -shared"

stage() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

# One pip serves every environment, which saves installing it in each.
"${pythons[0]}" -m venv "$work/tools"
tools=$work/tools/bin
pip_install() { "$tools/pip" --python "$1/bin/python" install --no-compile "${@:2}"; }

# All are made first, since the core is translated again if a Cython is newer than the C.
stage "Build environments"
for number in "${!pythons[@]}"; do
    "${pythons[number]}" -m venv --without-pip "$work/build$number"
    pip_install "$work/build$number" build 'setuptools>=77' 'Cython>=3.3.2,<3.4'
done
pip_install "$work/tools" auditwheel patchelf

stage "The sdist"
"$work/build0/bin/python" -m build --quiet --sdist --no-isolation --outdir "$work/sdist"
mkdir "$work/source"
tar --extract --file "$work"/sdist/*.tar.gz --directory "$work/source" --strip-components 1
cp "$work"/sdist/*.tar.gz wheels/
git ls-files src/pyengine | sed 's|^src/||' | sort >"$work/wanted"

# All that the tests have on their PATH: no compiler, but what PyInstaller and the virtual screen need.
mkdir "$work/path"
for program in sh ldd objdump objcopy strip dpkg-query Xvfb xdotool xkbcomp; do
    if found=$(command -v "$program"); then ln -s "$found" "$work/path/"; fi
done

failed=()
for number in "${!pythons[@]}"; do
    version=$("${pythons[number]}" --version)
    stage "$version: build and repair"
    "$work/build$number/bin/python" -m build --quiet --wheel --no-isolation --outdir "$work/raw$number" "$work/source"
    PATH=$tools:$PATH auditwheel repair --wheel-dir "$work/repaired$number" "$work/raw$number"/*.whl
    wheel=$(echo "$work/repaired$number"/*.whl)
    missing=$("$tools/python" -m zipfile --list "$wheel" | cut -d ' ' -f 1 | sort | comm -13 - "$work/wanted")
    [[ -z $missing ]] || { printf 'The wheel lacks:\n%s\n' "$missing" >&2; exit 1; }

    stage "$version: install and test"
    "${pythons[number]}" -m venv --without-pip "$work/test$number"
    if (
        cd "$work/source"
        unset CC LDSHARED
        PATH=$work/test$number/bin:$work/path
        pip_install "$work/test$number" --only-binary :all: "$wheel" &&
            pyengine demo --headless --autoplay --ticks 600 &&
            pip_install "$work/test$number" --only-binary :all: "${wheel}[test]" &&
            python -m pytest -q "${pytest_options[@]}"
    ); then
        cp "$wheel" "$root/wheels/"
        echo "passed: wheels/${wheel##*/}"
    else
        failed+=("$version")
    fi
done

((${#failed[@]} == 0)) || { stage "Failed: ${failed[*]}"; exit 1; }
stage "Passed"
