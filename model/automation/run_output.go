package automation

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"magmux/panes/agent"
	"magmux/panes/term"
)

// Without marks, only its text separates a command's output from the echo and from the next prompt.
// The patterns are compiled on first use, to keep start-up fast.
var (
	// getContinuationPattern matches the default secondary prompts of POSIX shells and zsh.
	getContinuationPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^((quote|dquote|bquote|heredocd?|for|foreach|while|until|if|then|else|elif|` +
			`elif-then|case|select|repeat|function|pipe|errpipe|cmdand|cmdor|cmdsubst|mathsubst|math|cond|array|` +
			`cursh|subsh|braceparam) ?)*>$`)
	})
	getHistoryErrorPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(
			`: (event not found|bad word specifier|substitution failed|unrecognized history modifier)$`)
	})
	getPromptEndPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([>$#❯]|\.\.\.)$`) })
)

// isContinuationPrompt also recognizes fish, which continues on a new row without a prompt.
func isContinuationPrompt(shell, line string) bool {
	return getContinuationPattern().MatchString(line) || shell == "fish" && line == ""
}

func isSyntaxError(output string) bool {
	return strings.Contains(output, "syntax error") || strings.Contains(output, "parse error")
}

func isHistoryError(line string) bool { return getHistoryErrorPattern().MatchString(line) }

func hasOnlyComments(text string) bool {
	return !slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool {
		line = strings.TrimSpace(line)
		return line != "" && line[0] != '#'
	})
}

// trimEcho removes the line on which a shell echoed the entry.
func (c *runCondition) trimEcho(printed term.Output) string {
	if !printed.HasEcho {
		return printed.Text
	}
	if c.reader.EchoDisabled || c.lacksEcho(printed) { // the output starts right after the prompt
		return strings.TrimPrefix(printed.Text, c.partialLine)
	}
	_, rest, _ := strings.Cut(printed.Text, "\n")
	return rest
}

// lacksEcho reports whether a shell's entry is missing after the prompt, as when bash's stderr is redirected.
func (c *runCondition) lacksEcho(printed term.Output) bool {
	rest, hasPrompt := strings.CutPrefix(printed.Text, c.partialLine)
	if !printed.HasEcho || !hasPrompt || !c.isShell() || c.outputWithPrompt != nil {
		return false
	}
	line, _, _ := strings.Cut(rest, "\n")
	return !term.StartsWithEcho(line, c.entry)
}

// removeEchoedLines removes the lines of text that end with the lines of entry, in order.
// A program may echo all, some or none of them.
func removeEchoedLines(text, entry string) string {
	typed := strings.Split(entry, "\n")
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if len(typed) > 0 && strings.HasSuffix(agent.RemoveWhitespace(line), agent.RemoveWhitespace(typed[0])) {
			typed = typed[1:]
		} else {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// trimBeforeFishError removes the echo that precedes fish's report of a syntax error.
func trimBeforeFishError(printed term.Output) term.Output {
	if i := strings.LastIndex(printed.Text, "\nfish: "); i >= 0 {
		printed.Text, printed.HasEcho = printed.Text[i+1:], false
	}
	return printed
}

// endsWithPrompt reports whether prompt, which was measured earlier, is certainly the one that ends text.
func endsWithPrompt(text, prompt, entry string) bool {
	mayHaveChanged := strings.Contains(entry, "PS1")
	return prompt != "" && !mayHaveChanged && strings.HasSuffix(strings.TrimRight(text, " "), "\n"+prompt)
}

// trimShellPrompt removes prompt from the end. If the prompt has changed, as
// one with a clock does, it removes the same number of lines.
func trimShellPrompt(printed term.Output, shell, prompt string) term.Output {
	text, found := strings.CutSuffix(strings.TrimRight(printed.Text, " "), prompt)
	if !found || prompt == "" {
		lines := strings.SplitAfter(text, "\n")
		text = strings.Join(lines[:max(0, len(lines)-1-strings.Count(prompt, "\n"))], "")
	}
	if shell == "zsh" || shell == "fish" {
		text = term.TrimPartialLineMarker(text)
	}
	printed.Text = text
	return printed
}

// trimProgramPrompt removes an unterminated last line that resembles a program's earlier prompt, such as "In [2]:".
func trimProgramPrompt(text, prompt string) string {
	if prompt == "" {
		return text
	}
	trimmed := strings.TrimRight(text, " ")
	if before, found := strings.CutSuffix(trimmed, prompt); found {
		return before
	}
	endsLikePrompt := getPromptEndPattern().MatchString(trimmed[max(0, len(trimmed)-3):])
	if endsLikePrompt || strings.HasSuffix(trimmed, prompt[len(prompt)-1:]) {
		return text[:strings.LastIndexByte(text, '\n')+1]
	}
	return text
}
