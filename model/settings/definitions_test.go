package settings

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

var update = flag.Bool("update", false, "rewrite the table of settings in "+pagePath)

const pagePath = "../../docs/configuration.md"

func TestSettingsPageMatchesDefinitions(t *testing.T) {
	const startMarker = "<!-- Generated: go test ./model/settings -update -->\n"
	const endMarker = "<!-- End of generated text -->\n"
	var table strings.Builder
	table.WriteString("\n| Setting | Type | Default | Description |\n|---|---|---|---|\n")
	for _, setting := range new(parser).listDefinitions() {
		defaultText := setting.defaultHelp
		if setting.defaultJSON != "" {
			defaultText = "`" + setting.defaultJSON + "`"
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s | %s |\n", setting.name, setting.valueType, defaultText, setting.help)
	}
	table.WriteString("\n")

	page, err := os.ReadFile(pagePath)
	expect.NoError(t, err)
	before, rest, _ := strings.Cut(string(page), startMarker)
	actual, after, found := strings.Cut(rest, endMarker)
	switch {
	case !found:
		t.Fatalf("%s lacks the marker %q or %q", pagePath, startMarker, endMarker)
	case *update:
		expect.NoError(t, os.WriteFile(pagePath, []byte(before+startMarker+table.String()+endMarker+after), 0o644))
	case actual != table.String():
		t.Errorf("%s is out of date: run go test ./model/settings -update", pagePath)
	}
}

func TestDefaultAppliesDefinitions(t *testing.T) {
	actual := Default()
	expect.Equal(t, "MasterPercent", actual.MasterPercent, 50)
	expect.Equal(t, "MasterCount", actual.MasterCount, 1)
	expect.Equal(t, "SpiralCols", actual.SpiralCols, 180)
	expect.Equal(t, "SpiralRows", actual.SpiralRows, 30)
	expect.Equal(t, "Prefix", actual.Prefix, "ctrl+g")
}
