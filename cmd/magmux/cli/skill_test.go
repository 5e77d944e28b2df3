package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"magmux/model/finder"
)

func TestSkillNamesOnlyExistingCommandsAndFlags(t *testing.T) {
	root := &cobra.Command{Use: "magmux"}
	root.Flags().StringP("exec", "e", "", "") // start takes the session's own flags
	root.Flags().String("label", "", "")
	AddSubcommands(root, []string{"--help"}, new(int))
	root.InitDefaultHelpCmd()
	mention := regexp.MustCompile("(?m)(?:^|`)magmux ([a-z-]+)([^#\n]*)")
	flag := regexp.MustCompile("[ `](--?)([a-z-]+)")
	mentions := mention.FindAllStringSubmatch(skillText, -1)
	if len(mentions) < 10 {
		t.Fatalf("only %d commands were found in the skill", len(mentions))
	}
	for _, found := range mentions {
		cmd, _, _ := root.Find([]string{found[1]})
		if cmd == root {
			t.Fatalf("there is no command %s", found[1])
		}
		cmd.InitDefaultHelpFlag()
		for _, f := range flag.FindAllStringSubmatch(found[2], -1) {
			if f[1] == "--" && cmd.Flag(f[2]) == nil || f[1] == "-" && cmd.Flags().ShorthandLookup(f[2]) == nil {
				t.Errorf("%s has no flag%s", found[1], f[0])
			}
		}
	}
	for _, term := range regexp.MustCompile(`is:\w+`).FindAllString(skillText, -1) {
		if finder.ParseFilter(term).Warning != "" {
			t.Errorf("there is no filter %s", term)
		}
	}
}

func TestInstallSkillPreservesUserEdits(t *testing.T) {
	older := appendChecksum("an older skill\n")
	for old, expectEdited := range map[string]bool{
		"": false, older: false, strings.ReplaceAll(older, "\n", "\r\n"): false,
		"my own\n": true, older + "- and my rule\n": true, "my " + older: true,
	} {
		path := filepath.Join(t.TempDir(), "SKILL.md")
		expectContent := func(path, expected string) {
			t.Helper()
			if actual, err := os.ReadFile(path); string(actual) != expected {
				t.Errorf("with the old content %q, %s contains %q (%v)", old, path, actual, err)
			}
		}
		if err := os.WriteFile(path, []byte(old), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := installSkill(path, false); (err != nil) != expectEdited {
			t.Errorf("with the old content %q: %v", old, err)
		}
		if expectEdited {
			expectContent(path, old)
			result, _ := installSkill(path, true)
			expectContent(result.BackupPath, old)
		}
		expectContent(path, appendChecksum(skillText))
		if again, err := installSkill(path, true); err != nil || again.Changed || again.BackupPath != "" {
			t.Errorf("second install: %+v, %v", again, err)
		}
	}
}
