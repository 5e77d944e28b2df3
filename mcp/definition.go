package mcp

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"reflect"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"magmux/sockapi"
)

// A sideEffect classifies a tool, for the hints by which a client decides whether to ask for confirmation.
type sideEffect int

const (
	readOnly sideEffect = iota
	// nonDestructive changes this server or the layout, and loses no data.
	nonDestructive
	// destructive can do anything that a command or a key can.
	destructive
)

// A tool offers some of the fields of a struct as its arguments.
type tool struct {
	name, description string
	sideEffect        sideEffect
	args              reflect.Type
	offered, required []string
	run               func(context.Context, *toolCall, jsontext.Value) (any, error)
}

func declareTool[A, R any](
	name string, e sideEffect, run func(context.Context, *toolCall, *A) (R, error), arguments, description string,
) tool {
	t := tool{name: name, description: description, sideEffect: e, args: reflect.TypeFor[A]()}
	for argument := range strings.FieldsSeq(arguments) {
		argument, required := strings.CutSuffix(argument, "!")
		t.offered = append(t.offered, argument)
		if required {
			t.required = append(t.required, argument)
		}
	}
	t.run = func(ctx context.Context, c *toolCall, encoded jsontext.Value) (any, error) {
		args := new(A)
		if err := t.decodeArguments(encoded, args); err != nil {
			return nil, err
		}
		return run(ctx, c, args)
	}
	return t
}

// decodeArguments is stricter than the socket, so that a model that misspells an argument gets an error.
func (t *tool) decodeArguments(encoded jsontext.Value, args any) error {
	if len(encoded) == 0 {
		encoded = jsontext.Value("{}")
	}
	var given map[string]jsontext.Value
	if json.Unmarshal(encoded, &given, sockapi.LenientDecodeOptions) != nil {
		return sockapi.BadRequest.Errorf("the arguments are not an object")
	}
	for name := range given {
		if !slices.Contains(t.offered, name) {
			offered := cmp.Or(strings.Join(t.offered, ", "), "none")
			return sockapi.BadRequest.Errorf("%s has no argument %.40q; it takes %s", t.name, name, offered)
		}
	}
	for _, name := range t.required {
		if given[name] == nil {
			return sockapi.BadRequest.Errorf("%s is missing", name)
		}
	}
	return sockapi.UnmarshalArguments(encoded, args)
}

// A schema is as much of JSON Schema as the tools need.
type schema struct {
	Type        string            `json:"type,omitempty"`
	AnyOf       []schema          `json:"anyOf,omitempty"`
	Items       *schema           `json:"items,omitzero"`
	Properties  map[string]schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
	Description string            `json:"description,omitempty"`
}

func (t *tool) buildDefinition() *sdk.Tool {
	input := schema{Type: "object", Properties: map[string]schema{}, Required: t.required}
	for _, field := range reflect.VisibleFields(t.args) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); slices.Contains(t.offered, name) {
			property := buildSchema(field.Type)
			property.Description = getArgumentHelp(name, field)
			input.Properties[name] = property
		}
	}
	hints := &sdk.ToolAnnotations{ReadOnlyHint: t.sideEffect == readOnly, IdempotentHint: t.sideEffect != destructive}
	if t.sideEffect != readOnly {
		hints.DestructiveHint = new(t.sideEffect == destructive)
	}
	return &sdk.Tool{
		Name: t.name, Description: t.description, InputSchema: input, Annotations: hints,
		Meta: sdk.Meta{"anthropic/alwaysLoad": true}, // or Claude Code has to search for the tool first
	}
}

func buildSchema(t reflect.Type) schema {
	switch {
	case t == reflect.TypeFor[sockapi.PaneRef]():
		return schema{AnyOf: []schema{{Type: "integer"}, {Type: "string"}}}
	case t.Kind() == reflect.Slice:
		return schema{Type: "array", Items: new(buildSchema(t.Elem()))}
	}
	return schema{Type: sockapi.DescribeType(t)}
}

// getArgumentHelp returns the field's help tag, except where that would mislead in a tool.
func getArgumentHelp(name string, field reflect.StructField) string {
	switch name {
	case "pane":
		return "id or label"
	case "turn":
		return "the turn that send_and_wait gave"
	case "timeout_ms":
		return fmt.Sprint("default ", defaultTimeout.Milliseconds())
	}
	return field.Tag.Get("help")
}
