// Package command is the one table of commands. A socket request, a key binding, a line at the prompt and a
// dialog's result each become an Invocation, for which the Dispatcher resolves the target pane, authorizes
// the caller and runs the handler. The commands that need only the session are declared here too.
package command

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"magmux/sockapi"
)

// A Command is one entry of the table. The user can run it if it has a Name, and socket clients can if its
// Handler has a verb. The command line and MCP are socket clients.
type Command struct {
	// Name identifies the command in the configuration file and at the prompt.
	Name string
	// Words has its other names at the prompt, separated by spaces. Completion offers only these.
	Words string
	// Keys work in the mode of Section, and after the prefix. PrefixKeys work only after the prefix, where they
	// take precedence. Each is a list separated by spaces, in which "KEY=TEXT" also passes an argument.
	Keys, PrefixKeys string
	Argument         Argument
	// Help describes it in the help dialog and the reference. Hint, if set, is its word in the status bar.
	Help, Hint string
	// Section is its heading in the help, and Position its 1-based index there. Position 0 puts it last.
	Section  Section
	Position int

	Target  Target
	Handler Handler
}

// An Argument describes the text that a command takes from the user. The zero Argument takes none.
type Argument struct {
	// Usage is in brackets if the argument is optional.
	Usage string
	// Choices are offered by completion. Unless Check is set, no other text is accepted.
	Choices []string
	Check   func(text string) error
}

// OnOff is the argument of a command that switches something. See Context.ParseOnOff.
var OnOff = Argument{Usage: "[on|off]", Choices: []string{"on", "off"}}

// CheckWith returns an Argument.Check that accepts the text which parse accepts.
func CheckWith[T any](parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		_, err := parse(text)
		return err
	}
}

// parseNumber parses text as an integer from low to high. subject names it in the error.
func parseNumber(subject, text string, low, high int) (int, error) {
	number, err := strconv.Atoi(text)
	if err != nil || number < low || number > high {
		return 0, fmt.Errorf("%s must be a number from %d to %d, not %.20q", subject, low, high, text)
	}
	return number, nil
}

// A Section is a group of commands under one heading.
type Section uint8

// The sections, in order. The commands of the last two have keys only in their own modes, and no name at the prompt.
const (
	PaneSection Section = iota
	FocusSection
	LayoutSection
	TextSection
	SessionSection
	GeneralSection
	ScrollSection
	SelectSection
)

// String returns the section's heading.
func (s Section) String() string {
	return [...]string{"Panes", "Focus", "Layout", "Text", "Sessions", "magmux", "Scroll mode", "Selecting"}[s]
}

// A Handler runs a command. Serve, ServeBoth and Do create one.
type Handler struct {
	verb *sockapi.VerbInfo
	// convertText turns the user's text into the arguments of verb.
	convertText func(text string) any
	run         func(*Context) (result any, err error)
}

// ErrReplyDeferred is returned by a handler that has stored Context.Origin, and replies later.
var ErrReplyDeferred = errors.New("the reply is deferred")

// Serve returns the handler of verb. The compiler checks handle against the verb's types.
func Serve[A, R any](verb sockapi.Verb[A, R], handle func(*Context, *A) (*R, error)) Handler {
	return Handler{verb: verb.VerbInfo, run: func(c *Context) (any, error) { return handle(c, c.Args.(*A)) }}
}

// ServeBoth is Serve for a verb that the user can run too. convertText builds its arguments from the user's text.
func ServeBoth[A, R any](
	verb sockapi.Verb[A, R], handle func(*Context, *A) (*R, error), convertText func(text string) A,
) Handler {
	handler := Serve(verb, handle)
	handler.convertText = func(text string) any { return new(convertText(text)) }
	return handler
}

// NoArgs is the convertText of a command whose arguments all have their default values.
func NoArgs[A any](string) (args A) { return args }

// Do returns the handler of a command that only the user can run.
func Do(handle func(*Context) error) Handler {
	return Handler{run: func(c *Context) (any, error) { return nil, handle(c) }}
}

// NewNegativeValueError returns the error for a request whose field is below 0.
func NewNegativeValueError(field string) error {
	return sockapi.BadRequest.Errorf("%s must not be negative", field)
}

// List returns the commands that need only the session.
func List() []Command {
	return slices.Concat(listPaneCommands(), listFocusCommands(), listLayoutCommands(), listAnnotationCommands())
}
