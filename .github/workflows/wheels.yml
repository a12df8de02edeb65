name: Wheels

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [.github/workflows/wheels.yml, pyproject.toml, setup.py, MANIFEST.in, "src/core/**/*.h", "ports/**"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    name: ${{ matrix.python }} on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
        python: [cp311, cp312, cp313, cp314, cp315]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install "cibuildwheel>=4.4,<5"
      - name: Build the wheel, and run the tests against it
        run: python -m cibuildwheel --output-dir wheels
        env:
          CIBW_BUILD: ${{ matrix.python }}-*
      - uses: actions/upload-artifact@v5
        with:
          name: wheel-${{ matrix.python }}-${{ matrix.runner }}
          path: wheels/*.whl
          if-no-files-found: error

  sdist:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build the sdist, and a wheel from it
        run: python dev.py wheel
      - uses: actions/upload-artifact@v5
        with:
          name: sdist
          path: wheels/*.tar.gz
          if-no-files-found: error

  web:
    name: The wheel for browsers
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: mamba-org/setup-micromamba@v2
      - name: Build the wheel
        run: python dev.py wheel --web
        shell: bash -el {0}
      - name: Run the tests on it, under Node
        run: python dev.py node
      - uses: actions/upload-artifact@v5
        with:
          name: wheel-web
          path: wheels/*wasm32.whl
          if-no-files-found: error
