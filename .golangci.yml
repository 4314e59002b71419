version: "2"
run:
  build-tags: [browser]
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, unconvert, unparam, copyloopvar, nolintlint]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
