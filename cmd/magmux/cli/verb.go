package cli

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"magmux/sockapi"
	"magmux/sockapi/client"
)

// A verbSpec describes a verb's subcommand. Every field except verb is optional, with a default derived from the verb.
type verbSpec struct {
	verb *sockapi.VerbInfo
	// usage is the subcommand's name and its positional arguments.
	usage, help, example string
	// omit names the fields that get no flag.
	omit []string
	// isIrreversible requires the session to be given explicitly.
	isIrreversible bool
	// declareFlags adds custom flags, and returns a function that completes args after parsing.
	declareFlags func(declareFlags *pflag.FlagSet, args any) (prepare func() error)
	// format returns the human-readable text, and an exitError if the result is a failure.
	format func(args any, result jsontext.Value) (string, error)
}

// A typedSpec is a verbSpec whose functions are type-checked against the verb's argument and result types.
type typedSpec[A, R any] struct {
	verbSpec
	declareFlags func(*pflag.FlagSet, *A) (prepare func() error)
	format       func(*A, *R) (string, error)
}

func (f typedSpec[A, R]) bind(verb sockapi.Verb[A, R]) verbSpec {
	s := f.verbSpec
	s.verb = verb.VerbInfo
	if f.declareFlags != nil {
		s.declareFlags = func(flags *pflag.FlagSet, args any) func() error { return f.declareFlags(flags, args.(*A)) }
	}
	if f.format != nil {
		s.format = func(args any, encoded jsontext.Value) (string, error) {
			var result R
			if err := json.Unmarshal(encoded, &result, sockapi.DecodeOptions); err != nil {
				return "", err
			}
			return f.format(args.(*A), &result)
		}
	}
	return s
}

func getVerbSubcommands() (all []subcommand) {
	specs := getVerbSpecs()
	for _, verb := range sockapi.Verbs {
		hasSpec := slices.ContainsFunc(specs, func(s verbSpec) bool { return s.verb == verb })
		if !hasSpec && !slices.Contains(excludedVerbs, verb) {
			specs = append(specs, verbSpec{verb: verb})
		}
	}
	for _, s := range specs {
		all = append(all, subcommand{s.name(), s.build})
	}
	return all
}

func (s verbSpec) name() string {
	name, _, _ := strings.Cut(s.usage, " ")
	return cmp.Or(name, strings.ReplaceAll(s.verb.Name, "_", "-"))
}

func (s verbSpec) build(in *invocation) *cobra.Command {
	args := reflect.New(s.verb.Args).Interface()
	fields := getFields(args)
	usage := cmp.Or(s.usage, formatDefaultUsage(s.name(), fields))
	help := cmp.Or(s.help, s.verb.Help)
	positionals, rest := splitFields(usage, fields)
	short, _, _ := strings.Cut(strings.TrimSuffix(help, "."), ". ")
	cmd := &cobra.Command{Use: usage, Short: short, Long: help + describePositionals(positionals), Example: s.example}
	cmd.ValidArgsFunction = in.completePositionals(positionals)
	prepare := func() error { return nil }
	if s.declareFlags != nil {
		prepare = s.declareFlags(cmd.Flags(), args)
	}
	for _, f := range rest {
		if f.name == "timeout" || slices.Contains(s.omit, f.name) { // the context carries --timeout
			continue
		}
		f.declare(cmd.Flags())
		if f.isPane() {
			_ = cmd.RegisterFlagCompletionFunc(f.name, in.completePanes) // fails only without the flag
		}
	}
	return in.configureCommand(cmd, func(ctx context.Context, words []string) error {
		if err := parsePositionals(positionals, words); err != nil {
			return err
		}
		if err := prepare(); err != nil {
			return err
		}
		result, err := s.callVerb(ctx, in, args, fields)
		if err != nil {
			return err
		}
		return s.printResult(in, args, result)
	})
}

func (s verbSpec) callVerb(ctx context.Context, in *invocation, args any, fields []*field) (jsontext.Value, error) {
	refs := getPaneRefs(fields)
	if s.verb == sockapi.Switch.VerbInfo {
		refs = nil // its pane is in the destination session
	}
	c, err := in.connectToPanes(ctx, refs, s.isIrreversible) // process exit closes c, which cancels any wait
	if err != nil {
		return nil, err
	}
	if _, waits := args.(sockapi.Waiter); waits {
		if err := refuseOwnPane(ctx, c, refs); err != nil {
			return nil, err
		}
	}
	return c.Do(ctx, s.verb, args)
}

func refuseOwnPane(ctx context.Context, c *client.Client, refs []*sockapi.PaneRef) error {
	values := make([]sockapi.PaneRef, len(refs))
	for index, ref := range refs {
		values[index] = *ref
	}
	return c.RefuseOwnPane(ctx, values...)
}

// printResult writes result to stdout. It returns the same exitError with and without --json.
func (s verbSpec) printResult(in *invocation, args any, result jsontext.Value) error {
	format := s.format
	if format == nil {
		format = formatFields
	}
	text, resultErr := format(args, result)
	if in.isJSON {
		return cmp.Or(printJSON(result), resultErr)
	}
	if capture, ok := args.(*sockapi.CaptureArgs); !ok || !capture.ANSI {
		text = sanitizeOutput(text)
	}
	if _, isRun := args.(*sockapi.RunArgs); isRun {
		return cmp.Or(printVerbatim(text), resultErr)
	}
	return cmp.Or(printLines(text), resultErr)
}
