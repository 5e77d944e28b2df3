package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"magmux/sockapi/sanitize"
)

//go:embed skill.md
var skillText string

const registerCommand = "claude mcp add --scope user magmux -- magmux mcp"

// An installResult describes what install-skill did.
type installResult struct {
	Path    string `json:"path"`
	Changed bool   `json:"changed"`
	// BackupPath is where the user's edited copy was saved.
	BackupPath string `json:"kept,omitempty"`
	Register   string `json:"register"`
}

func newInstallSkillCommand(in *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install-skill",
		Short: "Install a Claude Code skill on driving panes, and print the line that registers the MCP server",
		Long: `Install a Claude Code skill on driving panes, and print the line that registers the
MCP server. It goes in skills/magmux under CLAUDE_CONFIG_DIR, or else ~/.claude.
Run it again after an upgrade: it updates a copy that has not been edited.`,
	}
	force := cmd.Flags().Bool("force", false, "replace an edited copy too, and keep a backup of it")
	in.configureCommand(cmd, func(_ context.Context, args []string) error {
		if err := parsePositionals(nil, args); err != nil {
			return err
		}
		dir, err := getClaudeDir()
		if err != nil {
			return err
		}
		result, err := installSkill(filepath.Join(dir, "skills", "magmux", "SKILL.md"), *force)
		switch {
		case err != nil:
			return err
		case in.isJSON:
			return printJSON(result)
		}
		return printLines(sanitize.SanitizeText(result.String()))
	})
	cmd.Flag("session").Hidden = true
	cmd.Flag("timeout").Hidden = true
	return cmd
}

func getClaudeDir() (string, error) {
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot locate the skill directory: %w, and neither is $CLAUDE_CONFIG_DIR", err)
	}
	return filepath.Join(home, ".claude"), nil
}

func (i installResult) String() string {
	text := "The skill is up to date: " + i.Path
	if i.Changed {
		text = "Installed the skill: " + i.Path
	}
	if i.BackupPath != "" {
		text += "\nYour copy is now " + i.BackupPath
	}
	return text + "\nTo give Claude Code the tools too, run:\n\n  " + i.Register
}

const checksumPrefix = "\n<!-- magmux install-skill "

// appendChecksum appends the digest of text, from which any later version can detect edits.
func appendChecksum(text string) string {
	return fmt.Sprintf("%s%s%.8x -->\n", text, checksumPrefix, sha256.Sum256([]byte(text)))
}

func isEdited(file string) bool {
	file = strings.ReplaceAll(file, "\r\n", "\n") // as git may check it out
	text, _, _ := strings.Cut(file, checksumPrefix)
	return file != "" && file != appendChecksum(text)
}

func installSkill(path string, force bool) (result installResult, err error) {
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return result, err
	}
	result = installResult{Path: path, Changed: string(old) != appendChecksum(skillText), Register: registerCommand}
	switch {
	case !result.Changed:
		return result, nil
	case !isEdited(string(old)):
	case !force:
		return result, fmt.Errorf("%s has been edited and was not replaced: --force replaces it and keeps a copy", path)
	default:
		result.BackupPath, err = writeBackup(path, old)
		if err != nil {
			return result, err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return result, err
	}
	// Write in place, because path may be a symbolic link into the user's dotfiles.
	return result, os.WriteFile(path, []byte(appendChecksum(skillText)), 0o600)
}

func writeBackup(path string, text []byte) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".edited-*")
	if err != nil {
		return "", err
	}
	_, err = file.Write(text)
	return file.Name(), cmp.Or(err, file.Sync(), file.Close())
}
