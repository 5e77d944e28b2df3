version: "3"

vars:
  GOLANGCI_LINT: go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
  # The pilot is a module of its own, which ./... skips.
  PILOT: cmd/magmux-pilot
  GORELEASER_VERSION: v2.20.6
  GORELEASER_DIR: '{{env "XDG_CACHE_HOME" | default (printf "%s/.cache" (env "HOME"))}}/magmux/goreleaser-{{.GORELEASER_VERSION}}'
  COMMIT:
    sh: git rev-parse --short HEAD 2>/dev/null || true
  # 1.2.0 at the tag v1.2.0, then 1.2.0+3.gabc1234, which dpkg sorts after it.
  VERSION:
    sh: |
      { git describe --tags --match 'v[0-9]*' --dirty=+dirty || git describe --always --exclude '*' --dirty=+dirty | sed 's/^/v0.0.0+g/'; } 2>/dev/null |
        sed -E 's/^v//; s/-([0-9]+)-(g[0-9a-f]+)/+\1.\2/; s/(\+.*)\+dirty/\1.dirty/'

tasks:
  build:
    desc: Build a static binary, .build/magmux
    env: { CGO_ENABLED: "0" }
    cmds:
      - go build -trimpath -ldflags "-X main.version={{.VERSION}} -X main.commit={{.COMMIT}}" -o .build/magmux ./cmd/magmux

  build:pilot:
    desc: Build the reference driver, .build/magmux-pilot
    env: { CGO_ENABLED: "0" }
    cmds:
      - go build -C {{.PILOT}} -trimpath -ldflags "-X main.version={{.VERSION}}" -o ../../.build/magmux-pilot .

  build:macos:
    desc: Check that magmux builds for macOS
    env: { CGO_ENABLED: "0", GOOS: darwin, GOARCH: arm64 }
    cmds:
      - go build -trimpath -o .build/magmux-darwin-arm64 ./cmd/magmux
      - go build -C {{.PILOT}} -o ../../.build/magmux-pilot-darwin-arm64 .
      - go vet -C {{.PILOT}} ./...
      - go vet ./...

  dist:
    desc: Build the archives for Linux and macOS, and the .debs, in .build/dist
    deps: [dist:manual, dist:tool]
    env: { MAGMUX_VERSION: "{{.VERSION}}", MAGMUX_COMMIT: "{{.COMMIT}}" }
    cmds:
      # A snapshot needs no tag, remote or token, and publishes nothing.
      - '"{{.GORELEASER_DIR}}/goreleaser" release --snapshot --clean {{.CLI_ARGS}}'

  dist:manual:
    desc: Write the man pages and the shell completions to .build/manual
    deps: [build:pilot]
    env:
      CGO_ENABLED: "0"
      SOURCE_DATE_EPOCH: { sh: git log -1 --format=%ct 2>/dev/null || true }
    cmds:
      - rm -rf .build/manual
      - .build/magmux-pilot --help | go run -trimpath -tags manual ./cmd/magmux .build/manual

  # Installed once, since go run of a version uses the network each time.
  dist:tool:
    internal: true
    status: ['test -x "{{.GORELEASER_DIR}}/goreleaser"']
    cmds:
      - GOBIN="{{.GORELEASER_DIR}}" go install github.com/goreleaser/goreleaser/v2@{{.GORELEASER_VERSION}}

  test:
    desc: Run the tests
    cmds:
      - go test ./... {{.CLI_ARGS}}
      - go test -C {{.PILOT}} ./... {{.CLI_ARGS}}

  test:race:
    desc: Run the tests, and the binary that they start, under the race detector
    cmds:
      - go test -race ./... {{.CLI_ARGS}}
      - go test -C {{.PILOT}} -race ./... {{.CLI_ARGS}}

  fuzz:
    desc: Run each fuzz target for TIME (10m)
    cmds:
      - |
        for package in $(go list ./...); do
          for target in $(go test -list '^Fuzz' "$package" | grep '^Fuzz' || true); do
            go test "$package" -run '^$' -fuzz "^$target\$" -fuzztime {{.TIME | default "10m"}} || exit
          done
        done

  soak:
    desc: Load one session for TIME (30m), and check that its resource use stays constant (SEED selects the workload)
    platforms: [linux]
    env: { CGO_ENABLED: "0" }
    cmds:
      - go test -C cmd/magmux/e2e -run '^TestSoak$' -timeout 0 -soak {{.TIME | default "30m"}} -soak.seed {{.SEED | default 1}}

  test:agents:
    desc: Install the real agents and drive them against a mock model (AGENTS=claude,pi selects some)
    cmds:
      - AGENTS="{{.AGENTS}}" go test -tags agents -count=1 -timeout 30m ./cmd/magmux/agenttest {{.CLI_ARGS}}

  test:pilot:
    desc: Test the pilot with real Claude Code and a mock model, over three steps
    cmds:
      - go test -C {{.PILOT}} -tags agents -count=1 -run ClaudeCode . {{.CLI_ARGS}}

  test:mcp:
    desc: Test magmux mcp with one real Claude Code driving another, against a mock model, and with the TypeScript client
    cmds:
      - go test -tags agents -count=1 ./cmd/magmux/agenttest/mcptest {{.CLI_ARGS}}

  lint:
    desc: Check types, style, imports and go.mod
    cmds:
      - go vet ./...
      - go vet -tags manual ./cmd/magmux
      - "{{.GOLANGCI_LINT}} run"
      - go mod tidy -diff
      - go vet -C {{.PILOT}} -tags agents ./...
      - cd {{.PILOT}} && {{.GOLANGCI_LINT}} run --build-tags agents
      - go mod tidy -C {{.PILOT}} -diff

  bench:
    desc: Benchmark magmux against the multiplexers on PATH (flags go after --)
    deps: [build]
    cmds:
      - go build -o .build/muxbench ./cmd/muxbench
      - .build/muxbench -magmux .build/magmux {{.CLI_ARGS}}

  picture:
    desc: Generate the README's screenshot (docs/picture.sh lists the requirements)
    platforms: [linux]
    deps: [build]
    cmds:
      - go build -o .build/ ./cmd/magmux/agenttest/offline
      - .build/offline install claude
      - docs/picture.sh

  mcp:demo:
    desc: Watch Claude Code split its own window and drive another, with your own credentials (MCP_MODEL, MCP_CLOSE_AFTER)
    deps: [build]
    interactive: true
    env: { MCP_MODEL: "{{.MCP_MODEL}}", MCP_CLOSE_AFTER: "{{.MCP_CLOSE_AFTER}}" }
    cmds:
      - go run ./cmd/magmux/agenttest/mcptest/demo -magmux "$PWD/.build/magmux" {{.LAUNCHER}}

  mcp:demo:offline:
    desc: The MCP demo with real Claude Code and scripted models, which needs no account
    platforms: [linux]
    interactive: true
    cmds:
      - go build -o .build/ ./cmd/magmux/agenttest/offline
      - .build/offline install claude
      - task: mcp:demo
        vars: { LAUNCHER: -offline "$PWD/.build/offline" }

  pilot:
    desc: Run the pilot, which drives Claude Code to GOAL (also DIR, AGENT, PILOT_MODEL, STEPS, MAX_TURNS)
    deps: [build, build:pilot]
    requires: { vars: [GOAL] }
    interactive: true
    dir: "{{.USER_WORKING_DIR}}"
    # The pane's shell expands these, so no goal or path needs quoting.
    env:
      PILOT_BIN: "{{.ROOT_DIR}}/.build/magmux-pilot"
      PILOT_GOAL: "{{.GOAL}}"
      PILOT_MODEL: "{{.PILOT_MODEL}}"
    cmds:
      - >-
        cd {{.DIR | default "." | shellQuote}} &&
        {{shellQuote .ROOT_DIR}}/.build/magmux -c {{.CLI_ARGS}} -e {{.AGENT | default "claude" | shellQuote}}
        -e '"$PILOT_BIN" --goal "$PILOT_GOAL" --model "$PILOT_MODEL"
        {{- with .STEPS}} --steps {{.}}{{end}}{{with .MAX_TURNS}} --max-turns {{.}}{{end}}' --label pilot

  pilot:check:
    desc: List the model endpoints that the pilot can use, and their models
    deps: [build:pilot]
    cmds:
      - .build/magmux-pilot --check --model {{.PILOT_MODEL | default "" | shellQuote}}

  pilot:demo:
    desc: Watch the pilot have Claude Code build a file line by line, with your own credentials
    vars:
      SCRATCH: { sh: 'echo "${TMPDIR:-/tmp}/magmux-pilot-demo-$$-$(date +%s)"' }
    cmds:
      - mkdir -m 700 {{shellQuote .SCRATCH}}
      - defer: rm -rf {{shellQuote .SCRATCH}}
      - task: pilot
        vars:
          DIR: "{{.SCRATCH}}"
          AGENT: '{{.AGENT | default "claude --model haiku --permission-mode acceptEdits"}}'
          GOAL: Have squares.txt built with the lines 1, 4 and 9, adding one line with each instruction.
          STEPS: 3
          MAX_TURNS: 5
      - cat {{shellQuote .SCRATCH}}/squares.txt

  pilot:demo:offline:
    desc: The pilot's demo with real Claude Code and scripted models, which needs no account
    platforms: [linux]
    deps: [build, build:pilot]
    interactive: true
    env: { BUILD: "{{.ROOT_DIR}}/.build" }
    cmds:
      - go build -o .build/ ./cmd/magmux/agenttest/offline
      - go build -C {{.PILOT}} -o ../../.build/ ./scripted
      - .build/offline install claude
      - |
        export SCRATCH="$(mktemp -d)"
        trap 'rm -rf "$SCRATCH"' EXIT
        .build/magmux -c {{.CLI_ARGS}} \
          -e 'exec "$BUILD/offline" run -scratch "$SCRATCH" claude --permission-mode manual --allowedTools Bash' \
          -e '"$BUILD/scripted" "$BUILD/magmux-pilot" --steps 3 --goal "build squares.txt, a line in each turn"' --label pilot
        cat "$SCRATCH/project/squares.txt"
