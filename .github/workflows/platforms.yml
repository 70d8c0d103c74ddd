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
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - run: git config --global core.autocrlf false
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

      - name: Check and pack for Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          python packaging/check.py dist/nbexplorer/nbexplorer.exe
          choco install innosetup --no-progress --yes
          $version = python -c "import nbexplorer; print(nbexplorer.__version__)"
          iscc "/DVersion=$version" packaging\windows\installer.iss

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
