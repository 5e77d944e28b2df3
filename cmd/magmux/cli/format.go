package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"magmux/sockapi"
)

func filterOpenPanes(panes []sockapi.PaneState) []sockapi.PaneState {
	return slices.DeleteFunc(panes, func(p sockapi.PaneState) bool { return p.Closed || p.Control })
}

// getPaneName returns the label or id that identifies p on the command line.
func getPaneName(p sockapi.PaneState) string { return cmp.Or(p.Label, fmt.Sprint(p.Pane)) }

func formatList(_ *sockapi.None, r *sockapi.ListResult) (string, error) {
	rows := [][]string{{"PANE", "LABEL", "STATE", "COMMAND"}}
	for _, p := range filterOpenPanes(r.Panes) {
		state := string(p.State)
		if p.State == sockapi.Failed {
			state += fmt.Sprintf(" (%d)", p.ExitCode)
		} else if p.Agent != "" && !p.Dead {
			state += " (" + p.Agent + ")"
		}
		command := cmp.Or(p.Cmd, p.Command)
		if p.Private {
			command = "(private)"
		}
		if p.Drawer {
			command = "(drawer) " + command
		}
		rows = append(rows, []string{fmt.Sprint(p.Pane), cmp.Or(p.Label, "-"), state, command})
	}
	return formatTable(rows), nil
}

func formatWait(args *sockapi.WaitArgs, r *sockapi.WaitResult) (text string, err error) {
	switch args.Until {
	case sockapi.UntilText:
		text = r.Line
	case sockapi.UntilExit:
		err = convertExitCode(r.ExitCode)
	case sockapi.UntilSettled, sockapi.UntilTurn:
		text, err = formatTurn(r.TurnReport)
		if r.RunExitCode != nil {
			err = convertExitCode(r.RunExitCode)
		}
	}
	if len(args.Panes) > 0 {
		text = fmt.Sprintf("%d\n%s", r.Pane, text)
	}
	return text, err
}

func formatRun(_ *sockapi.RunArgs, r *sockapi.RunResult) (string, error) {
	if r.Omitted > 0 {
		printWarning("%d lines of the output were omitted", r.Omitted)
	}
	return r.Output, convertExitCode(r.ExitCode)
}

// convertExitCode propagates another program's exit status. An unknown status is not success.
func convertExitCode(code *int) error {
	switch {
	case code == nil:
		return exitError{statusUnknown, "the command's status is unknown: the pane's program does not report one"}
	case *code == 0:
		return nil
	case *code < 0 || *code > 255:
		return exitError{status: StatusFailed}
	}
	return exitError{status: *code}
}

func formatRead(_ *sockapi.ReadArgs, r *sockapi.ReadResult) (string, error) {
	if r.Lost > 0 {
		printWarning("%d lines were dropped from the scrollback before this read", r.Lost)
	}
	if r.Alt {
		printWarning("the pane is on the alternate screen, which only capture can read")
	}
	return r.Text, nil
}

func formatOpenedPane(_ *sockapi.OpenPaneArgs, r *sockapi.OpenPaneResult) (string, error) {
	return fmt.Sprint(r.Pane), nil
}

func formatFetchedPane(_ *sockapi.SourceArgs, r *sockapi.RemotePaneResult) (string, error) {
	return fmt.Sprint(r.Pane), nil
}

func formatDrawer(_ *sockapi.DrawerArgs, r *sockapi.DrawerResult) (string, error) {
	if r.Pane == nil {
		return "", nil
	}
	return fmt.Sprint(*r.Pane), nil
}

func formatLedger(_ *sockapi.LedgerArgs, r *sockapi.LedgerResult) (string, error) {
	rows := [][]string{{"ID", "AT", "PANE", "WHAT", "OUTCOME", "TEXT"}}
	for _, e := range r.Entries {
		pane := "-"
		if e.Pane != nil {
			pane = fmt.Sprint(*e.Pane)
		}
		rows = append(rows, []string{
			fmt.Sprint(e.ID), e.At.Local().Format(time.TimeOnly), pane, cmp.Or(e.Verb, string(e.Event), "observed"),
			cmp.Or(string(e.Outcome), e.Ack, "-"), fmt.Sprintf("%.100s", cmp.Or(e.Text, strings.Join(e.Keys, " "))),
		})
	}
	totals := fmt.Sprintf("%d sent, %d done, %d failed, %d in flight", r.Sent, r.Done, r.Failed, r.InFlight)
	return formatTable(rows) + totals, nil
}

func formatNote(args *sockapi.GetArgs, r *sockapi.GetResult) (string, error) {
	value, ok := r.Notes[args.Key]
	if !ok {
		return "", exitError{StatusFailed, fmt.Sprintf("there is no note %q", args.Key)}
	}
	return value, nil
}

func formatNotes(_ *sockapi.GetArgs, r *sockapi.GetResult) (string, error) {
	var rows [][]string
	for _, key := range slices.Sorted(maps.Keys(r.Notes)) {
		rows = append(rows, []string{key, r.Notes[key]})
	}
	return formatTable(rows), nil
}
