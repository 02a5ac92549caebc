name: Shaders on Linux
on: [push, pull_request]
permissions:
  contents: read

jobs:
  shaders:
    runs-on: ubuntu-latest
    container: debian:13
    env:
      GLASSPROOF_CACHE: /tmp/glassproof-cache
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            /tmp/glassproof-cache
            glassproof-out
          key: glassproof-linux-${{ github.sha }}
          restore-keys: glassproof-linux-
      - name: Install glassproof
        env:
          PACKAGE: ${{ vars.GLASSPROOF_PACKAGE }}
        run: curl -fsSL "$PACKAGE" | tar -xz -C /usr/local --strip-components=1
      - run: glassproof check shaders --compiler microsoft --annotate
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shaders-on-linux
          path: glassproof-out
