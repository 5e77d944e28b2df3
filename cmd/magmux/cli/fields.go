package cli

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"magmux/sockapi"
)

// A field is one argument of a verb. It is a pflag.Value, and can be a positional argument too.
type field struct {
	// name is the JSON name in flag syntax: with hyphens, and without the suffix _ms.
	name, help string
	value      reflect.Value
	required   bool
	// isMilliseconds marks a field in milliseconds, which the user gives in seconds or with a unit.
	isMilliseconds bool
}

// getFields returns the fields of the struct that args points to.
func getFields(args any) (fields []*field) {
	value := reflect.ValueOf(args).Elem()
	for _, f := range reflect.VisibleFields(value.Type()) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Anonymous || name == "" || name == "-" {
			continue
		}
		name, isMilliseconds := strings.CutSuffix(name, "_ms")
		fields = append(fields, &field{
			name: strings.ReplaceAll(name, "_", "-"), help: f.Tag.Get("help"),
			value: value.FieldByIndex(f.Index), required: options == "", isMilliseconds: isMilliseconds,
		})
	}
	return fields
}

// findField panics on an unknown name. A test builds every subcommand to catch that.
func findField(fields []*field, name string) *field {
	return fields[slices.IndexFunc(fields, func(f *field) bool { return f.name == name })]
}

func (f *field) declare(flags *pflag.FlagSet) {
	help := f.help
	if f.isList() {
		help += " (repeatable)"
	}
	if flag := flags.VarPF(f, f.name, "", help); f.Type() == "bool" {
		flag.NoOptDefVal = "true"
	}
}

func (f *field) isList() bool {
	return f.value.Kind() == reflect.Slice && f.value.Type() != reflect.TypeFor[jsontext.Value]()
}

// itemType returns the type of one value of the field.
func (f *field) itemType() reflect.Type {
	if f.isList() || f.value.Kind() == reflect.Pointer {
		return f.value.Type().Elem()
	}
	return f.value.Type()
}

func (f *field) isPane() bool { return f.itemType() == reflect.TypeFor[sockapi.PaneRef]() }

// Type implements pflag.Value: it names the value in help.
func (f *field) Type() string {
	switch item := reflect.Zero(f.itemType()); {
	case f.isPane():
		return "PANE"
	case f.isMilliseconds:
		return "SECS"
	case item.Kind() == reflect.Bool:
		return "bool"
	case item.Kind() == reflect.String:
		return "TEXT"
	case item.CanInt() || item.CanFloat():
		return "N"
	}
	return "JSON"
}

// String implements pflag.Value. It is empty because the session applies the defaults, which the help text states.
func (f *field) String() string { return "" }

// Set implements pflag.Value.
func (f *field) Set(text string) error {
	item := reflect.New(f.itemType())
	if err := f.parse(text, item); err != nil {
		return err
	}
	switch {
	case f.isList():
		f.value.Set(reflect.Append(f.value, item.Elem()))
	case f.value.Kind() == reflect.Pointer:
		f.value.Set(item)
	default:
		f.value.Set(item.Elem())
	}
	return nil
}

func (f *field) parse(text string, pointer reflect.Value) (err error) {
	switch item := pointer.Elem(); {
	case f.isPane() && text == "":
		return errors.New("the pane's id or label is empty") // "" would be encoded as pane 0
	case f.isPane():
		item.Set(reflect.ValueOf(sockapi.ParsePane(text)))
	case f.isMilliseconds:
		var duration time.Duration
		duration, err = ParseDurationFlag(text)
		item.SetInt((duration + time.Millisecond - 1).Milliseconds())
	case item.Kind() == reflect.String:
		if !f.isList() { // in a list of keys, - is a key
			text, err = expandStdin(text)
		}
		item.SetString(text)
	case text == "null" || json.Unmarshal([]byte(text), pointer.Interface()) != nil:
		return fmt.Errorf("expected %s", sockapi.DescribeType(item.Type()))
	}
	return err
}

// expandStdin returns text, or for "-" all of stdin without its final newline.
func expandStdin(text string) (string, error) {
	if text != "-" {
		return text, nil
	}
	data, err := io.ReadAll(io.LimitReader(os.Stdin, sockapi.MaxLineBytes))
	if err != nil {
		return "", err
	}
	if len(data) == sockapi.MaxLineBytes {
		return "", fmt.Errorf("stdin has %d MiB or more", sockapi.MaxLineBytes>>20)
	}
	return strings.TrimSuffix(strings.TrimSuffix(string(data), "\n"), "\r"), nil
}
