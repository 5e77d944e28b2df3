package settings

import (
	"fmt"

	"magmux/model/layout"

	"github.com/tailscale/hujson"
)

// A definition describes one setting. The parser, Default and the table in docs/configuration.md are built from it.
type definition struct {
	name string
	// valueType is the name of the value's type in the docs.
	valueType string
	// defaultJSON is the default, as it would be written in the file. If it is empty, the field keeps its zero value.
	defaultJSON string
	// defaultHelp documents the default of a setting that has no defaultJSON.
	defaultHelp string
	// help is Markdown, on one line.
	help string
	// read validates the value and stores it in the setting's field.
	read func(entry) error
}

// listDefinitions returns every setting, with readers that write to p.Settings. After changing it, run go test
// ./model/settings -update.
func (p *parser) listDefinitions() []definition {
	return []definition{{
		name:        "layout",
		valueType:   "string",
		defaultHelp: "`\"split\"`",
		help:        "The initial [layout](keys.md#layouts), by its name or a unique prefix",
		read:        newScalarReader(p.SetLayout),
	}, {
		name:        "scrollback",
		valueType:   "integer",
		defaultHelp: "`1000`; `50000` in a background session",
		help:        "Rows of history for each pane, from 0 to 10,000,000",
		read:        newScalarReader(p.SetScrollback),
	}, {
		name:        "term",
		valueType:   "string",
		defaultHelp: "`\"xterm-256color\"`",
		help: "`TERM` in panes. If it starts with `screen`, `tmux` or `linux`, " +
			"Home and End are encoded as those terminfo entries specify",
		read: p.readTerm,
	}, {
		name:        "master_ratio",
		valueType:   "number",
		defaultJSON: `0.5`,
		help: "The master area's share in `tall`, `wide` and `centered`, from 0.1 to 0.9. " +
			"`60` and `\"60%\"` mean 0.6",
		read: newScalarReader(p.setMasterRatio),
	}, {
		name:        "master_count",
		valueType:   "integer",
		defaultJSON: `1`,
		help:        "The number of panes in the master area, from 1 to 99",
		read:        newScalarReader(newIntSetter(&p.MasterCount, 1, layout.MaxMasterCount)),
	}, {
		name:        "auto_spiral_min",
		valueType:   "object",
		defaultJSON: `{"cols": 180, "rows": 30}`,
		help:        "The smallest window, in `cols` and `rows`, in which the `auto` layout is a spiral",
		read:        p.readSpiralSize,
	}, {
		name:        "prefix",
		valueType:   "key",
		defaultJSON: `"C-g"`,
		help:        "The key to press before each of magmux's own keys",
		read:        newScalarReader(p.setPrefix),
	}, {
		name:        "show_keys",
		valueType:   "boolean",
		defaultJSON: `false`,
		help:        "Show the keys that magmux handles in the status bar",
		read:        newScalarReader(newBoolSetter(&p.ShowKeys)),
	}, {
		name:      "keys",
		valueType: "object",
		help:      "[Key bindings](#keys) for `normal` mode and for after the `prefix`",
		read:      p.deferKeys,
	}, {
		name:      "hooks",
		valueType: "object",
		help:      "[Commands to run](#hooks) on events",
		read:      p.readHooks,
	}}
}

// Default returns the settings that apply without a configuration file.
func Default() Settings {
	var p parser
	for _, setting := range p.listDefinitions() {
		if setting.defaultJSON == "" {
			continue
		}
		value, err := hujson.Parse([]byte(setting.defaultJSON))
		if err == nil {
			err = setting.read(entry{value: value.Value})
		}
		if err != nil {
			panic(fmt.Sprintf("invalid default %s for the setting %q: %v", setting.defaultJSON, setting.name, err))
		}
	}
	return p.Settings
}
