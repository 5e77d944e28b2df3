# Run by task dist, which makes .build/manual and sets the two variables.
version: 2
project_name: magmux
dist: .build/dist

snapshot:
  version_template: "{{ .Env.MAGMUX_VERSION }}"

builds:
  - &build
    id: magmux
    main: ./cmd/magmux
    binary: magmux
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }} -X main.commit={{ .Env.MAGMUX_COMMIT }}"]
  - <<: *build
    id: magmux-pilot
    dir: cmd/magmux-pilot
    main: .
    binary: magmux-pilot
    ldflags: ["-s -w -X main.version={{ .Version }}"]

archives:
  - name_template: "magmux_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - docs
      - { src: .build/manual/man/*, dst: man, strip_parent: true }
      - { src: .build/manual/completions/*, dst: completions, strip_parent: true }

nfpms:
  - formats: [deb]
    file_name_template: "magmux_{{ .Version }}_{{ .Arch }}"
    maintainer: The magmux project
    license: MIT
    section: utils
    description: |-
      terminal multiplexer for coding agents and the people who run them
      magmux runs commands side by side in panes, detects whether each agent is
      working, finished or blocked, and lets scripts and other agents drive them.
    contents:
      - { src: .build/manual/man/*, dst: /usr/share/man/man1/ }
      - { src: .build/manual/completions/magmux.bash, dst: /usr/share/bash-completion/completions/magmux }
      - { src: .build/manual/completions/_magmux, dst: /usr/share/zsh/vendor-completions/_magmux }
      - { src: .build/manual/completions/magmux.fish, dst: /usr/share/fish/vendor_completions.d/magmux.fish }
      - { src: LICENSE, dst: /usr/share/doc/magmux/copyright }
      - { src: README.md, dst: /usr/share/doc/magmux/README.md }
      - { src: docs, dst: /usr/share/doc/magmux/docs, type: tree }

checksum:
  name_template: checksums.txt

changelog:
  disable: true
