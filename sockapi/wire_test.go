package sockapi

import (
	"bytes"
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"magmux/sockapi/expect"
)

// The file has what a release that used encoding/json wrote for every verb and event,
// once with zero values and once with every field set. A reply follows its request.
func TestLinesOfAReleaseAreEncodedIdentically(t *testing.T) {
	golden, err := os.ReadFile("testdata/protocol1.jsonl")
	expect.NoError(t, err)
	var verb *VerbInfo
	for line := range bytes.Lines(golden) {
		var encoded []byte
		switch name := ParseLineType(line); {
		case name == "reply":
			reply, err := DecodeReply[jsontext.Value](line)
			result := reflect.New(verb.Result).Interface()
			if err == nil {
				expect.NoError(t, json.Unmarshal(reply, result, DecodeOptions))
			}
			encoded = EncodeReply(findField(line, "id"), result, err, 0)
		case findField(line, "id") != nil:
			request := DecodeRequest(line)
			expect.NoError(t, request.Err)
			verb = request.Verb
			encoded, err = EncodeRequest(verb, 1, request.Args)
			expect.NoError(t, err)
			encoded = []byte(escapeHTML.Replace(string(encoded)))
		default:
			encoded = reencodeEvent(t, line)
		}
		if !bytes.Equal(encoded, line) {
			t.Errorf("actual   %sexpected %s", encoded, line)
		}
	}
}

// Requests no longer have these escapes, which made a line up to six times as long.
var escapeHTML = strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`)

func reencodeEvent(t *testing.T, line []byte) []byte {
	event := DecodeEvent(line)
	if _, unknown := event.(Unknown); unknown {
		t.Fatalf("cannot decode %s", line)
	}
	return EncodeEvent(event)
}

// In encoding/json/v2, omitempty keeps 0 and false. A program may encode these types with either package.
func TestWireTypesEncodeEquallyInBothJSONPackages(t *testing.T) {
	types := []reflect.Type{reflect.TypeFor[Error](), reflect.TypeFor[DetachMessage]()}
	for _, verb := range slices.Concat(Verbs, internalVerbs) {
		types = append(types, verb.Args, verb.Result)
	}
	for _, event := range Events {
		types = append(types, reflect.TypeOf(event))
	}
	for index := 0; index < len(types); index++ {
		switch wireType := types[index]; wireType.Kind() {
		case reflect.Pointer, reflect.Slice:
			types = append(types, wireType.Elem())
		case reflect.Struct:
			zero := reflect.New(wireType).Interface()
			expected, err := jsonv1.Marshal(zero)
			expect.NoError(t, err)
			if actual := mustMarshalLine(zero); string(actual) != string(expected)+"\n" {
				t.Errorf("%v needs omitzero in place of omitempty:\nactual   %sexpected %s", wireType, actual, expected)
			}
			for field := range wireType.Fields() {
				if field.IsExported() {
					types = append(types, field.Type)
				}
			}
		}
	}
}

func TestRequestKeepsOrRefusesBytesThatAreNotUTF8(t *testing.T) {
	const latin1 = "\xfcber"
	env := []string{"A=" + latin1}
	for verb, args := range map[*VerbInfo]any{
		OpenPane.VerbInfo: &OpenPaneArgs{Cmd: latin1, Argv: []string{"a", latin1}, Cwd: latin1, Env: env},
		Switch.VerbInfo:   &SwitchArgs{To: latin1, Dir: latin1},
		Attach.VerbInfo:   &AttachArgs{Env: env},
	} {
		line, err := EncodeRequest(verb, 1, args)
		expect.NoError(t, err)
		expect.Equal(t, verb.Name, DecodeRequest(line).Args, args)
	}
	for field, args := range map[string]SendArgs{
		"text": {Text: new(latin1)}, "keys": {Keys: []string{latin1}}, "pane": {Pane: ParsePane(latin1)},
	} {
		_, err := EncodeRequest(Send.VerbInfo, 1, args)
		expect.Equal(t, field, err, BadRequest.Errorf("%s: the string is not valid UTF-8", field))
	}
}

func BenchmarkRequestRoundTrip(b *testing.B) {
	result := CaptureResult{Text: strings.Repeat(strings.Repeat("word ", 15)+"\n", 24)}
	for b.Loop() {
		line, _ := EncodeRequest(Capture.VerbInfo, 7, &CaptureArgs{Pane: ByID(1), Lines: 24})
		reply := EncodeReply(DecodeRequest(line).ID, result, nil, 0)
		ParseLineType(reply)
		_, _ = ParseReplyID(reply)
		_, _ = DecodeReply[CaptureResult](reply)
	}
}

func BenchmarkEncodeOutput(b *testing.B) {
	output := Output{Data: make([]byte, 16<<10)}
	for b.Loop() {
		EncodeEvent(output)
	}
}

func BenchmarkDecodeOutput(b *testing.B) {
	line := EncodeEvent(Output{Data: make([]byte, 16<<10)})
	for b.Loop() {
		DecodeEvent(line)
	}
}
