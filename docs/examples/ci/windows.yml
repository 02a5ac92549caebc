name: Shaders on Windows
on: [push, pull_request]
permissions:
  contents: read
  security-events: write # for code scanning

jobs:
  shaders:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: glassproof-out
          key: glassproof-windows-${{ github.sha }}
          restore-keys: glassproof-windows-
      - name: Install glassproof
        env:
          PACKAGE: ${{ vars.GLASSPROOF_PACKAGE }}
        run: |
          curl.exe -fsSL $env:PACKAGE -o "$env:RUNNER_TEMP/glassproof.tar.gz"
          tar -xzf "$env:RUNNER_TEMP/glassproof.tar.gz" -C $env:RUNNER_TEMP --strip-components=1
          Add-Content $env:GITHUB_PATH "$env:RUNNER_TEMP/bin"
      - run: glassproof.exe check shaders --adapter warp
      - uses: github/codeql-action/upload-sarif@v4
        if: always() && hashFiles('glassproof-out/results.sarif') != ''
        with:
          sarif_file: glassproof-out/results.sarif
          category: glassproof
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shaders-on-windows
          path: glassproof-out
