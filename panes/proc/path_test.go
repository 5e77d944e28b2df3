package proc

import (
	"os/exec"
	"testing"

	"magmux/sockapi/expect"
)

func TestRestorePathKeepsInheritedEntriesAndTheirOrder(t *testing.T) {
	for name, c := range map[string]struct{ inherited, afterProfile, expected string }{
		"unchanged": {"/venv:/usr/bin:/last", "/new:/venv:/usr/bin:/last", "/new:/venv:/usr/bin:/last"},
		"replaced":  {"/first:/my tools:/usr/bin::/last", "/new:/usr/bin", "/first:/my tools:/new:/usr/bin:/last"},
		"path_helper": {
			"/venv:/usr/local/bin:/usr/bin:/bin:/last", "/usr/local/bin:/usr/bin:/bin:/sbin:/venv:/last",
			"/venv:/usr/local/bin:/usr/bin:/bin:/sbin:/last",
		},
		"path_helper, then a profile that prepends": {
			"/brew:/venv:/usr/bin", "/brew:/usr/local/bin:/usr/bin:/venv", "/brew:/venv:/usr/local/bin:/usr/bin",
		},
		"bin first":           {"/venv:/bin", "/bin:/venv:/usr/bin", "/venv:/bin:/usr/bin"},
		"no system directory": {"/a:/b", "/usr/bin:/b:/a", "/a:/b:/usr/bin"},
		"pattern characters":  {`/a*:/it's\:/usr/bin`, `/ab:/usr/bin:/a*`, `/a*:/it's\:/ab:/usr/bin`},
		"nothing inherited":   {"", "/usr/bin", "/usr/bin"},
	} {
		for _, shell := range []string{"sh", "bash", "zsh", "fish"} {
			t.Run(name+"/"+shell, func(t *testing.T) {
				program, err := exec.LookPath(shell)
				if err != nil {
					t.Skip(err)
				}
				const command = `export PATH="$AFTER_PROFILE"; eval "$SCRIPT"; printf %s "$PATH$SCRIPT"`
				cmd := exec.CommandContext(t.Context(), program, "-c", command)
				cmd.Env = []string{
					"HOME=" + t.TempDir(), "AFTER_PROFILE=" + c.afterProfile,
					"SCRIPT=" + buildRestorePathScript(shell, "SCRIPT", c.inherited),
				}
				output, err := cmd.CombinedOutput()
				expect.NoError(t, err)
				expect.Equal(t, "PATH", string(output), c.expected)
			})
		}
	}
}
