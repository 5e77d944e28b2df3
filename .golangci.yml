version: "2"

run:
  build-tags: [agents]

linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, forbidigo, gocritic, lll, misspell, nolintlint, revive, unconvert, usestdlibvars]
  settings:
    lll: { line-length: 120, tab-width: 4 }
    # One statement to a line, and initializers only declare.
    gocritic:
      disable-all: true
      enabled-checks: [initClause, ruleguard]
      settings:
        ruleguard: { rules: "${config-path}/cmd/lintrules/rules.go", failOn: all }
    revive:
      enable-default-rules: true
      rules:
        - { name: empty-block, disabled: true }
    # Imports point one way: docs/architecture.md has the reasons.
    depguard:
      rules:
        sockapi:
          files: ["**/sockapi/**", "!$test"]
          list-mode: lax
          allow: [magmux/sockapi]
          deny: [{ pkg: magmux/, desc: sockapi imports nothing else of ours }, { pkg: charm.land/, desc: clients need no UI library }]
        mcp:
          files: ["**/mcp/**"]
          list-mode: lax
          allow: [magmux/sockapi]
          deny: [{ pkg: magmux/, desc: mcp only translates to the socket's verbs }]
        drivers:
          files: ["**/cmd/muxbench/**", "**/cmd/magmux-pilot/*.go", "!$test"]
          list-mode: lax
          allow: [magmux/sockapi]
          deny: [{ pkg: magmux/, desc: the benchmark and the pilot use only the socket }]
        model:
          files: ["**/model/**"]
          deny: [{ pkg: magmux/cmd, desc: commands import the model }, { pkg: magmux/mcp, desc: mcp is a client of the model }]
        # Everything that Update and View run. The files that do I/O are listed, so a new package is pure by default.
        pure:
          files:
            - "**/model/**"
            - "**/panes/**"
            - "**/panel/**"
            - "**/statusbar/**"
            - "!$test"
            - "!**/model/{eventloop,tty,atomicfile,saved/store}/**"
            - "!**/panes/{proc,agent/transcript,term/termtest}/**"
          deny:
            - { pkg: os, desc: Update does no I/O }
            - { pkg: net$, desc: Update does no I/O }
            - { pkg: net/http, desc: Update does no I/O }
            - { pkg: math/rand, desc: the same messages give the same frames }
            - { pkg: crypto/rand, desc: the same messages give the same frames }
            - { pkg: magmux/model/eventloop, desc: it does I/O }
            - { pkg: magmux/model/tty, desc: it does I/O }
            - { pkg: magmux/model/atomicfile, desc: it does I/O }
            - { pkg: magmux/model/saved/store, desc: it does I/O }
            - { pkg: magmux/panes/proc, desc: it does I/O }
            - { pkg: magmux/panes/agent/transcript, desc: it does I/O }
            - { pkg: magmux/sockapi/client, desc: it does I/O }
            - { pkg: magmux/sockapi/endpoint, desc: it does I/O }
            - { pkg: magmux/sockapi/nowait, desc: it does I/O }
            - { pkg: magmux/sockapi/peer, desc: it does I/O }
            - { pkg: magmux/sockapi/server, desc: it does I/O }
            - { pkg: magmux/sockapi/procinfo, desc: it does I/O }
        effect:
          files: ["**/model/effect/*.go", "!$test"]
          list-mode: lax
          allow: [magmux/model/layout, magmux/model/settings, magmux/model/saved$]
          deny: [{ pkg: magmux/model, desc: effect only declares types }]
        event:
          files: ["**/model/event/*.go", "!$test"]
          list-mode: lax
          allow: [magmux/model/settings, magmux/model/effect]
          deny: [{ pkg: magmux/model, desc: event only declares types }]
        window:
          files: ["**/model/window/*.go", "!$test"]
          list-mode: lax
          allow: [magmux/model/layout]
          deny: [{ pkg: magmux/model, desc: window is geometry over pane ids }]
        session:
          files: ["**/model/session/*.go", "!$test"]
          list-mode: lax
          allow: [magmux/model/layout, magmux/model/settings, magmux/model/saved$, magmux/model/effect, magmux/model/event, magmux/model/window]
          deny: [{ pkg: magmux/model, desc: session is below every command and service }]
        command:
          files: ["**/model/command/*.go", "**/model/style/*.go", "!$test"]
          list-mode: lax
          allow: [magmux/model/layout, magmux/model/settings, magmux/model/saved$, magmux/model/effect, magmux/model/event, magmux/model/window, magmux/model/session, magmux/model/command]
          deny: [{ pkg: magmux/model, desc: command is below every service }]
        services:
          files: ["**/model/{automation,ledger,monitor,persist,remote,termination}/*.go", "!$test"]
          list-mode: lax
          allow: [magmux/model/layout, magmux/model/settings, magmux/model/saved$, magmux/model/effect, magmux/model/event, magmux/model/window, magmux/model/session, magmux/model/command, magmux/model/style]
          deny: [{ pkg: magmux/model, desc: services communicate only by events and interfaces }]
        dialog:
          files: ["**/model/dialog/*.go", "!$test"]
          list-mode: lax
          allow: [magmux/model/layout, magmux/model/settings, magmux/model/saved$, magmux/model/effect, magmux/model/event, magmux/model/window, magmux/model/session, magmux/model/command, magmux/model/style, magmux/model/finder]
          deny: [{ pkg: magmux/model, desc: a dialog sees only its Environment }]
        ui:
          files: ["**/model/ui/*.go", "!$test"]
          list-mode: lax
          allow: [magmux/model/layout, magmux/model/settings, magmux/model/saved$, magmux/model/effect, magmux/model/event, magmux/model/window, magmux/model/session, magmux/model/command, magmux/model/style, magmux/model/dialog]
          deny: [{ pkg: magmux/model, desc: ui reaches services only by commands and events }]
        render:
          files: ["**/model/render/*.go", "!$test"]
          list-mode: lax
          allow: [magmux/model/layout, magmux/model/settings, magmux/model/saved$, magmux/model/effect, magmux/model/event, magmux/model/window, magmux/model/session, magmux/model/command, magmux/model/style, magmux/model/ui, magmux/model/paint]
          deny: [{ pkg: magmux/model, desc: render sees only its Scene }]
        tty:
          files: ["**/model/tty/*.go", "!$test"]
          list-mode: lax
          allow: [magmux/model/paint]
          deny: [{ pkg: magmux/model, desc: tty knows one terminal and no model }]
        layout:
          files: ["**/model/layout/**"]
          deny: [{ pkg: magmux/, desc: layout is only geometry }]
        panes:
          files: ["**/panes/**"]
          list-mode: lax
          allow: [magmux/panes, magmux/sockapi]
          deny: [{ pkg: magmux/, desc: panes knows only the wire types }]
        viewport:
          files: ["**/panes/viewport/*.go", "!$test"]
          list-mode: lax
          allow: [magmux/panes/term, magmux/panes/grid, magmux/panes/input]
          deny: [{ pkg: magmux/, desc: a viewport knows only the emulator }]
        panel:
          files: ["**/panel/**", "!$test"]
          list-mode: lax
          allow: [magmux/panel, magmux/panes/theme, magmux/sockapi]
          deny: [{ pkg: magmux/, desc: panel knows only the theme and the wire types }]
        statusbar:
          files: ["**/statusbar/**", "!$test"]
          list-mode: lax
          allow: [magmux/panes/theme]
          deny: [{ pkg: magmux/, desc: statusbar knows only the theme }]
    forbidigo:
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|NewTimer|NewTicker|Tick)$
          msg: Update is pure, so time arrives in messages
        - pattern: \.IsPrivate$
          msg: use session.CheckAccess for a caller, and Pane.Public for what leaves the session
  exclusions:
    rules:
      # x/vt is the project's chosen library. docs/architecture.md compares its successor.
      - linters: [staticcheck]
        text: "SA1019: \"?github.com/charmbracelet/x/vt\"? is deprecated"
      # A struct tag cannot be wrapped.
      - linters: [lll]
        source: 'help:"'
      # The user may see and use a private pane.
      - linters: [forbidigo]
        text: IsPrivate
        path: ^(panes/privacy|model/session/(privacy|open)|model/(ui|render)/\w+)\.go$
      - linters: [forbidigo]
        path: (_test\.go$|^cmd/|^sockapi/|^mcp/|^model/(eventloop|tty)/|^panes/proc/|^panes/agent/transcript/)

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [magmux]
