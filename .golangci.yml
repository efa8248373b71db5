version: "2"
linters:
  default: standard
  enable: [misspell, nolintlint, revive]
  settings:
    misspell:
      locale: ""
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: error-strings
        - name: indent-error-flow
        - name: receiver-naming
  exclusions:
    generated: strict
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
