//go:build manual

package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"magmux/cmd/magmux/cli"
)

// With the build tag manual, magmux only writes its man pages and completions to the directory in its last argument.
// Stdin must be the help text of magmux-pilot, which is in another module.
func init() {
	if err := writeManual(os.Args[len(os.Args)-1]); err != nil {
		printWarning(err.Error())
		os.Exit(cli.StatusFailed)
	}
	os.Exit(0)
}

func writeManual(dir string) error {
	man, completions := filepath.Join(dir, "man"), filepath.Join(dir, "completions")
	if err := errors.Join(os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755)); err != nil {
		return err
	}
	root := newRootCommand(new(int))
	cli.AddSubcommands(root, []string{"help"}, new(int))
	root.DisableAutoGenTag = true
	root.Long += "\n\nCommands:\n"
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			padding := strings.Repeat(" ", max(1, cmd.NamePadding()+2-len(cmd.Name())))
			root.Long += "\n  " + cmd.Name() + padding + cmd.Short
		}
	}
	root.Long += "\n\nThe whole manual is in the docs directory, which the .deb puts in /usr/share/doc/magmux."
	pilot, err := newPilotCommand(os.Stdin)
	if err != nil {
		return err
	}
	convertHelpToMarkdown(root)
	convertHelpToMarkdown(pilot)
	header := &doc.GenManHeader{Section: "1", Source: "magmux", Manual: "magmux manual"}
	return errors.Join(
		doc.GenManTree(root, header, man),
		doc.GenManTree(pilot, header, man), // overwrites the page of the subcommand pilot
		root.GenBashCompletionFileV2(filepath.Join(completions, "magmux.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_magmux")),
		root.GenFishCompletionFile(filepath.Join(completions, "magmux.fish"), true),
	)
}

// newPilotCommand builds a command from the help text of magmux-pilot, without its usage lines.
func newPilotCommand(help io.Reader) (*cobra.Command, error) {
	text, err := io.ReadAll(help)
	_, description, found := strings.Cut(string(text), "\n\n")
	if err != nil || !found {
		return nil, cmp.Or(err, errors.New("stdin is not the help of magmux-pilot"))
	}
	return &cobra.Command{
		Use:   "magmux-pilot --goal TEXT",
		Short: "Drive a coding agent to a goal with a model",
		Long: description + "\nThis is not the subcommand magmux pilot, which announces a run to the control panel: " +
			"see magmux help pilot.",
		Example:           `magmux -c -e claude -e 'magmux-pilot --pane 0 --goal "get the test suite green"'`,
		DisableAutoGenTag: true,
	}, nil
}

// manWidth is 80 columns minus the indentation that man adds.
const manWidth = 72

var escapeMarkdown = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "<", `\<`, "[", `\[`, "`", "\\`").Replace

// convertHelpToMarkdown escapes help text, which package doc parses as Markdown. Indented paragraphs become code
// blocks.
func convertHelpToMarkdown(cmd *cobra.Command) {
	paragraphs := strings.Split(cmp.Or(cmd.Long, cmd.Short), "\n\n")
	for i, text := range paragraphs {
		paragraphs[i] = escapeMarkdown(text)
		if strings.Contains("\n"+text, "\n  ") {
			paragraphs[i] = "```\n" + text + "\n```"
		}
	}
	// Format the flags here: package doc would write a boolean flag as --wait[=false].
	cmd.InitDefaultHelpFlag()
	cmd.Use = strings.TrimPrefix(cmd.UseLine(), strings.TrimSuffix(cmd.CommandPath(), cmd.Name()))
	options := cmd.Flags().FlagUsagesWrapped(manWidth)
	cmd.Long = strings.Join(paragraphs, "\n\n") + "\n\n# OPTIONS\n```\n" + options + "```"
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	for _, sub := range cmd.Commands() {
		convertHelpToMarkdown(sub)
	}
}
