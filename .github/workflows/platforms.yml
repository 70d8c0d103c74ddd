name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: python -m pip install -e ".[test]"
      - run: python -m pytest

  lowest:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: .ci/lowest

  strict:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: .ci/strict

  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle runs on systems no older than the one that built it.
        os: [ubuntu-22.04, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: python -m pip install ".[bundle]"
      - run: pyinstaller --noconfirm packaging/nbexplorer.spec

      - name: Check and pack for Linux
        if: runner.os == 'Linux'
        run: |
          python packaging/check.py dist/nbexplorer/nbexplorer
          xvfb-run -a -s "-screen 0 1280x720x24" bash .ci/launch "$PWD/dist/nbexplorer/nbexplorer" "$RUNNER_TEMP"
          tar -czf dist/nbexplorer-linux.tar.gz -C dist nbexplorer

      - name: Check and pack for macOS
        if: runner.os == 'macOS'
        run: |
          python packaging/check.py dist/nbexplorer.app/Contents/MacOS/nbexplorer
          ditto -c -k --keepParent dist/nbexplorer.app dist/nbexplorer-macos.zip

      - uses: actions/upload-artifact@v4
        with:
          name: nbexplorer-${{ runner.os }}
          path: dist/nbexplorer-*
          if-no-files-found: error

  bundle-under-wine:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: astral-sh/setup-uv@v5
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq debootstrap debian-archive-keyring
      - run: sudo env PATH="$PATH" packaging/windows/build "$RUNNER_TEMP/wine"
      - uses: actions/upload-artifact@v4
        with:
          name: nbexplorer-Windows
          path: dist
          if-no-files-found: error

  bundle-on-windows:
    needs: bundle-under-wine
    runs-on: windows-latest
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: ./.github/actions/prepare
      - run: python -m pip install .
      - uses: actions/download-artifact@v4
        with:
          name: nbexplorer-Windows
          path: dist
      - run: python -m zipfile --extract dist/nbexplorer-windows.zip dist
      - run: python packaging/check.py dist/nbexplorer/nbexplorer.exe
