package main

import (
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"magmux/cmd/magmux/cli"
	"magmux/mcp"
)

func newMCPCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve MCP on stdin and stdout, so that an agent can open and drive panes",
		Long: `Serve MCP on stdin and stdout, so that an agent can open and drive panes.
It uses the session that it runs in, or else the only one. It never starts one.
Warnings go to stderr; with MAGMUX_MCP_LOG=FILE, they and every call go there.`,
		Example: "  claude mcp add magmux -- magmux mcp",
		Args:    cli.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// The SDK allocates heavily per message, and the live heap is tiny.
			debug.SetGCPercent(400)
			return mcp.Serve(cmd.Context(), os.Stdin, os.Stdout, version, newMCPLogger())
		},
	}
}

// newMCPLogger falls back to stderr, so that an unusable log file does not stop the server.
func newMCPLogger() *slog.Logger {
	if path := os.Getenv("MAGMUX_MCP_LOG"); path != "" {
		file, err := openPrivateLog(path)
		if err == nil {
			return slog.New(slog.NewTextHandler(file, &slog.HandlerOptions{Level: slog.LevelDebug}))
		}
		printWarning("ignoring MAGMUX_MCP_LOG: " + err.Error())
	}
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
}
