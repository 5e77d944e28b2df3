package dialog

import (
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"magmux/model/command"
	"magmux/model/effect"
	"magmux/panes"
	"magmux/sockapi"
)

const (
	visibleDirectoryCount = 8
	maxDirectoryCount     = 1000
)

// directoryPrompt is the box that asks which directory's session to switch to.
type directoryPrompt struct {
	editor lineEditor
	// answer is the last result of effect.ReadDirectory. It is about the current text only if isAnswerCurrent is set.
	answer          effect.DirectoryRead
	isAnswerCurrent bool
	// pendingKey is a Tab or an Enter that came before the answer.
	pendingKey string
	// choices has whole lines as its values. They do not change while Tab is stepping through them.
	choices   list[string]
	isCycling bool
}

// NewDirectoryPrompt returns the prompt for a new session. If directory is not empty, it is submitted at once.
func NewDirectoryPrompt(directory string) Dialog {
	return &directoryPrompt{
		editor:  newLineEditor(directory),
		choices: list[string]{columns: []column{{minWidth: 1, maxWidth: minBoxWidth}}},
	}
}

func (*directoryPrompt) Mode() command.Mode { return command.Browsing }

func (p *directoryPrompt) Update(env *Environment, msg tea.Msg) Result {
	switch msg := msg.(type) {
	case Opened:
		result := p.readDirectory(env)
		if p.editor.getText() != "" {
			p.pendingKey, result.HoldsInput = "enter", true
		}
		return result
	case effect.DirectoryRead:
		if msg.Typed == p.editor.getText() {
			return p.handleAnswer(env, msg)
		}
	case Key:
		return p.handleKey(env, msg)
	case tea.PasteMsg:
		p.editor.edit(tea.PasteMsg{Content: strings.TrimRight(msg.Content, "\r\n")})
		return p.handleEdit(env)
	case RowClicked:
		if isSelectable, wasSelected := p.choices.handleClick(msg); wasSelected {
			return p.handleKey(env, NewKey(tea.KeyEnter))
		} else if isSelectable {
			return p.applySelection(env)
		}
	}
	return Result{}
}

func (p *directoryPrompt) readDirectory(env *Environment) Result {
	config, path := &env.Session.Config, p.editor.getText()
	if home := env.newFinderContext().Home; home != "" && (path == "~" || strings.HasPrefix(path, "~/")) {
		path = home + path[1:]
	} else if !filepath.IsAbs(path) {
		path = config.Dir + "/" + path // Join would drop a trailing slash or dot
	}
	p.isAnswerCurrent = false
	read := effect.ReadDirectory{Typed: p.editor.getText(), Path: path, SockDir: filepath.Dir(config.Sock)}
	return Result{Effect: read}
}

func (p *directoryPrompt) handleAnswer(env *Environment, answer effect.DirectoryRead) Result {
	p.answer, p.isAnswerCurrent = answer, true
	if !p.isCycling {
		var rows []listRow[string]
		for _, name := range answer.Names[:min(len(answer.Names), maxDirectoryCount)] {
			entry := name + "/"
			rows = append(rows, listRow[string]{id: name, value: p.getParent() + entry, cells: []cell{{text: entry}}})
		}
		p.choices.setRows(rows)
		p.choices.selectedIndex = -1
	}
	name := p.pendingKey
	if name == "" {
		return Result{}
	}
	p.pendingKey = ""
	result := p.handleCompletionKey(env, name)
	result.ReleasesInput = true
	return result
}

// getParent returns the text up to and including its last slash.
func (p *directoryPrompt) getParent() string {
	text := p.editor.getText()
	return text[:strings.LastIndex(text, "/")+1]
}

func (p *directoryPrompt) handleKey(env *Environment, key Key) Result {
	p.pendingKey = ""
	switch key.Name {
	case "esc", "ctrl+c":
		return Result{IsClosed: true}
	case "enter", "tab", "down", "ctrl+n", "shift+tab", "up", "ctrl+p":
		return p.handleCompletionKey(env, key.Name)
	case "ctrl+w":
		p.editor.setText(strings.TrimRight(p.editor.getText(), "/"))
		p.editor.setText(p.getParent())
	default:
		p.editor.edit(key)
	}
	return p.handleEdit(env)
}

func (p *directoryPrompt) handleEdit(env *Environment) Result {
	p.isCycling = false
	return p.readDirectory(env)
}

// handleCompletionKey handles a key whose effect depends on the content of the directory.
func (p *directoryPrompt) handleCompletionKey(env *Environment, name string) Result {
	completed := p.getParent() + findCommonPrefix(p.answer.Names)
	switch {
	case !p.isAnswerCurrent:
		p.pendingKey = name
		return Result{HoldsInput: true}
	case name == "enter" && p.answer.Err == nil:
		return env.newSwitchResult(p.answer.Session)
	case name == "enter":
		return Result{}
	case p.isCycling:
		return p.cycle(env, name)
	case p.editor.getText() == "~":
		p.editor.setText("~/")
	case len(p.answer.Names) == 1:
		p.editor.setText(completed + "/")
	case name == "tab" && len(completed) > len(p.editor.getText()):
		p.editor.setText(completed)
	case len(p.answer.Names) > 1:
		return p.cycle(env, name)
	default:
		return Result{}
	}
	return p.handleEdit(env)
}

func (p *directoryPrompt) cycle(env *Environment, name string) Result {
	index, count := &p.choices.selectedIndex, len(p.choices.visibleRows)
	if name == "shift+tab" || name == "up" || name == "ctrl+p" {
		*index = (max(0, *index) + count - 1) % count
	} else {
		*index = (*index + 1) % count
	}
	return p.applySelection(env)
}

func (p *directoryPrompt) applySelection(env *Environment) Result {
	row, _ := p.choices.getSelected()
	p.isCycling = true
	p.editor.setText(row.value)
	return p.readDirectory(env)
}

func (p *directoryPrompt) View(env *Environment) View {
	size := env.getMaxBoxSize()
	width, height := min(size.W, minBoxWidth), max(1, min(visibleDirectoryCount, size.H-4))
	placeholder := "a directory, from " + env.newFinderContext().AbbreviateHome(env.Session.Config.Dir)
	inputLine, cursor := env.renderInput(&p.editor, placeholder, width)
	above := []string{inputLine, env.renderHint(p.formatHint(env), width), env.renderSeparator(width)}
	choices := p.choices.render(env, width, height)
	lines := slices.Concat(above, choices, make([]string, height-len(choices))) // the height of the box is constant
	view, content := env.drawBox("New session", lines, "Tab completes · ^W goes up · Esc closes")
	view.Cursor = env.getBoxCursor(content, cursor)
	p.choices.markClickable(&view, content, len(above), height)
	return view
}

// formatHint says what Enter will do.
func (p *directoryPrompt) formatHint(env *Environment) panes.Notice {
	switch answer, sock := &p.answer, p.answer.Session.Sock; {
	case answer.Err != nil && len(answer.Names) > 0:
		return panes.Notice{Text: answer.Err.Error(), Tone: panes.Quiet}
	case answer.Err != nil:
		return panes.Notice{Text: answer.Err.Error(), Tone: panes.Failure}
	case sock == "":
		return panes.Notice{}
	case sock == env.Session.Config.Sock:
		return panes.Notice{Text: "this is the current session", Tone: panes.Quiet}
	case answer.Running:
		text := "Enter switches to " + sockapi.SessionName(sock) + ", which is running"
		return panes.Notice{Text: text, Tone: panes.Info}
	default:
		return panes.Notice{Text: "Enter starts " + sockapi.SessionName(sock), Tone: panes.Success}
	}
}
