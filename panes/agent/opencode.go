package agent

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// opencode exposes its state only on the screen. Only its footer is read, which is below the conversation and the input
// box, so text in those cannot be mistaken for it.
var opencode = Adapter{
	Name: "opencode", packagePath: "/opencode-ai/",
	batchCommands:  []string{"run", "serve", "web", "acp"},
	findInput:      findOpencodeInput,
	findCompletion: findOpencodeCompletion,
	matchesTitle:   func(title string) bool { return title == "OpenCode" || strings.HasPrefix(title, "OC | ") },
	parseScreen:    parseOpencodeScreen,
	parseTurnEnd:   parseOpencodeTurnEnd,
	Store:          &opencodeStore,
	flags:          &opencodeFlags,
	resumeArgument: "--session",
	getResumedSession: func(line commandLine) (string, bool) {
		resumed := line.hasFlag("-s", "--session", "-c", "--continue")
		if line.hasFlag("--fork") {
			return "", resumed
		}
		return line.getValue("-s", "--session"), resumed
	},
}

const (
	// opencodeBoxEnd starts the bottom edge of the input box, and opencodeByline the line under a response.
	opencodeBoxEnd, opencodeByline = "╹▀", "▣"
	// opencodeBar is the left border of prompts, tool calls, errors and dialogs.
	opencodeBar = "┃"
)

// opencodeInterruptHint matches the footer during a turn. Between turns that has the directory and the branch.
var opencodeInterruptHint = lazyRegexp(`\besc\s.*interrupt`)

func parseOpencodeScreen(f *frame) stateSignal {
	rows := f.rows
	// A theme with no background does not draw the input box's bottom edge.
	box := max(findLastRow(rows, opencodeBoxEnd), findOpencodeModelRow(rows))
	if last := len(rows) - 1; opencodeMiniStatus().MatchString(rows[last]) {
		box = last
	}
	if box >= 0 {
		if opencodeInterruptHint().MatchString(strings.Join(rows[box:], " ")) {
			return stateSignal{state: stateBusy}
		}
		return stateSignal{state: stateInactive}
	}
	const footerRows = 4
	footer := strings.Join(rows[max(0, len(rows)-footerRows):], " ")
	if strings.Contains(footer, "enter confirm") || strings.Contains(footer, "esc dismiss") {
		return stateSignal{state: stateBlocked}
	}
	return stateSignal{}
}

// parseOpencodeTurnEnd reads the byline: "agent · model", followed by the duration only if the turn succeeded. The
// duration makes the exchange final.
func parseOpencodeTurnEnd(rows []string) Exchange {
	e := Exchange{Outcome: TurnFinished}
	box, byline := findLastRow(rows, opencodeBoxEnd), findLastRow(rows, opencodeByline)
	if box < 0 || byline < 0 {
		return Exchange{Outcome: TurnFinished, IsFinal: true}
	}
	// A wide pane has a sidebar, to the right of where the input box ends.
	width := utf8.RuneCountInString(rows[box][:strings.LastIndex(rows[box], "▀")]) + 1
	// A response is indented further than the input box, so a bar that it quotes is in another column.
	barPrefix := rows[box][:strings.Index(rows[box], opencodeBoxEnd)] + opencodeBar
	rows = slices.Clone(rows[:byline+1])
	for i, row := range rows {
		cells := []rune(row)
		rows[i] = strings.TrimRight(string(cells[:min(width, len(cells))]), " ")
	}
	parts := strings.Split(rows[byline], " · ")
	if len(parts) > 1 {
		e.Model = parts[1]
	}
	e.IsFinal = len(parts) > 2
	bar := byline
	for bar >= 0 && !strings.HasPrefix(rows[bar], barPrefix) {
		bar--
	}
	if bar >= 0 { // otherwise the start of the response has scrolled off
		e.Response = dedent(rows[bar+1 : max(bar+1, byline)])
	}
	switch {
	case parts[len(parts)-1] == "interrupted":
		e.Outcome = TurnInterrupted
	case len(parts) < 3 && e.Response == "" && bar >= 0:
		top := bar
		for top > 0 && startsWith(rows[top-1], opencodeBar) {
			top--
		}
		e.Outcome, e.Error = TurnErrored, stripBorders(rows[top:bar+1])
	}
	return e
}
