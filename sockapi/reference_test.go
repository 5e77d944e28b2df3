package sockapi

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

var update = flag.Bool("update", false, "rewrite the generated parts of "+referencePath)

const referencePath = "../docs/protocol.md"

func TestReferenceMatchesDeclarations(t *testing.T) {
	data, err := os.ReadFile(referencePath)
	expect.NoError(t, err)
	page := string(data)
	for name, expected := range map[string]string{
		"common fields": formatFieldList(listCommonFields(t)),
		"verbs":         formatVerbs(t),
		"events":        formatEvents(t),
		"turn report":   formatFieldList(listFields(t, reflect.TypeFor[TurnReport]())),
		"pane state":    formatFieldList(listFields(t, reflect.TypeFor[PaneState]())),
	} {
		begin, end := "<!-- begin generated "+name+" -->\n", "\n<!-- end generated "+name+" -->"
		before, rest, hasBegin := strings.Cut(page, begin)
		actual, after, hasEnd := strings.Cut(rest, end)
		if !hasBegin || !hasEnd {
			t.Fatalf("%s has no markers around its %s section", referencePath, name)
		}
		if actual != expected && !*update {
			t.Errorf("%s: %q is outdated: run go test ./sockapi -run Reference -update", referencePath, name)
		}
		page = before + begin + expected + end + after
	}
	if *update {
		expect.NoError(t, os.WriteFile(referencePath, []byte(page), 0o600))
	}
}

// sharedTypes maps each struct that has its own section to the link that replaces its fields where it is embedded.
var sharedTypes = map[reflect.Type]string{
	reflect.TypeFor[TurnReport](): "the fields of a [turn report](#turn-report)",
	reflect.TypeFor[PaneState]():  "those of a [pane state](#pane-state)",
}

// listCommonFields returns the fields that the reference describes once, and elsewhere only names.
func listCommonFields(t *testing.T) []documentedField {
	return listFields(t, reflect.TypeFor[struct {
		PaneArgs
		TagArgs
		TimeoutArgs
	}]())
}

func formatVerbs(t *testing.T) string {
	var links []string
	sections := ""
	firstVerbs := map[reflect.Type]string{} // the first verb that uses each struct
	for _, verb := range Verbs {
		link := fmt.Sprintf("[`%s`](#%[1]s)", verb.Name)
		links = append(links, link)
		formatPart := func(heading string, structType reflect.Type) string {
			text := formatStruct(t, heading, structType)
			firstVerb, isRepeated := firstVerbs[structType]
			if !isRepeated {
				firstVerbs[structType] = link
			} else if strings.Contains(text, "\n- ") && firstVerb != link {
				return fmt.Sprintf("\n%s: the same as for %s.\n", heading, firstVerb)
			}
			return text
		}
		sections += fmt.Sprintf("\n### `%s`\n\n%s", verb.Name, verb.Help)
		if verb.InOrder {
			sections += " Later requests wait for its reply."
		}
		sections += "\n" + formatPart("Arguments", verb.Args) + formatPart("Result", verb.Result)
	}
	return "\n" + strings.Join(links, ", ") + "\n" + sections
}

func formatEvents(t *testing.T) (sections string) {
	for _, event := range Events {
		name, when := event.Describe()
		sections += fmt.Sprintf("\n**`%s`**: %s\n", name, when) + formatStruct(t, "Fields", reflect.TypeOf(event))
	}
	return sections
}

// formatStruct names the common fields and shared types of structType after heading, and lists its other fields.
func formatStruct(t *testing.T, heading string, structType reflect.Type) string {
	commonFields := slices.Concat(listCommonFields(t), listFields(t, reflect.TypeFor[PaneResult]()))
	var names []string
	var ownFields []documentedField
	for _, f := range listFields(t, structType) {
		switch {
		case f.sharedLink != "":
			names = append(names, f.sharedLink)
		case slices.Contains(commonFields, f):
			names = append(names, "`"+f.name+"`")
		default:
			ownFields = append(ownFields, f)
		}
	}
	nameList := strings.Join(slices.Compact(names), ", ")
	switch {
	case len(names) == 0 && len(ownFields) == 0:
		return ""
	case len(ownFields) == 0:
		return fmt.Sprintf("\n%s: %s.\n", heading, nameList)
	case len(names) == 0:
		return fmt.Sprintf("\n%s:\n%s", heading, formatFieldList(ownFields))
	}
	return fmt.Sprintf("\n%s: %s, and\n%s", heading, nameList, formatFieldList(ownFields))
}

func formatFieldList(fields []documentedField) string {
	list := "\n"
	for _, f := range fields {
		list += fmt.Sprintf("- `%s` (%s): %s\n", f.name, f.kind, f.help)
	}
	return list
}

type documentedField struct {
	name, kind, help string
	sharedLink       string // set if the field is promoted from one of sharedTypes
}

func listFields(t *testing.T, structType reflect.Type) (fields []documentedField) {
	for _, f := range reflect.VisibleFields(structType) {
		if f.Anonymous || !f.IsExported() {
			continue
		}
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		help := f.Tag.Get("help")
		if name == "" || help == "" {
			t.Errorf("%s.%s needs a json tag and a help tag", structType.Name(), f.Name)
		}
		field := documentedField{name: name, kind: describeFieldType(f.Type), help: help}
		if outer := structType.Field(f.Index[0]); outer.Anonymous {
			field.sharedLink = sharedTypes[outer.Type]
		}
		fields = append(fields, field)
	}
	return fields
}

func describeFieldType(fieldType reflect.Type) string {
	switch fieldType {
	case reflect.TypeFor[[]PaneState]():
		return "list of [pane states](#pane-state)"
	case reflect.TypeFor[[]PaneRef]():
		return "list of pane ids or labels"
	case reflect.TypeFor[int64]():
		return "integer"
	}
	return DescribeType(fieldType)
}
