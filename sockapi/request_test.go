package sockapi

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"reflect"
	"strings"
	"testing"
)

func TestDecodeRequestFillsVerbArguments(t *testing.T) {
	pane := func(ref PaneRef) PaneArgs { return PaneArgs{Pane: ref} }
	for line, expected := range map[string]any{
		`{"type":"list","later":{"a":[1]}}`:         &None{},
		` {"pane":0, "type":"focus"} ` + "\r\n":     &PaneArgs{ByID(0)},
		`{"type":"focus"}`:                          &PaneArgs{},
		`{"type":"focus","pane":"12"}`:              &PaneArgs{ByID(12)},
		`{"type":"focus","pane":"-1"}`:              &PaneArgs{PaneRef{Label: "-1", IsSet: true}},
		`{"type":"f\u006fcus","pane":"t\u00e9sts"}`: &PaneArgs{PaneRef{Label: "tésts", IsSet: true}},
		`{"type":"capture","pane":1,"lines":4,"ansi":true}`: &CaptureArgs{
			PaneArgs: pane(ByID(1)), Lines: 4, ANSI: true,
		},
		`{"type":"send","text":"","enter":false}`: &SendArgs{Text: new(""), Enter: new(false)},
		`{"type":"capture","pane":2.0,"lines":100.0,"offset":1e2}`: &CaptureArgs{
			PaneArgs: pane(ByID(2)), Lines: 100, Offset: 100,
		},
		`{"type":"wait","panes":[1.0],"since":7.0}`: &WaitArgs{
			Panes: []PaneRef{ByID(1)}, Since: new(Cursor(7)),
		},
		`{"type":"cancel","request":1.50}`:                    &CancelArgs{Request: []byte("1.50")},
		`{"Type":"focus","PANE":3}`:                           &PaneArgs{ByID(3)},
		`{"type":"open_pane","argv":["a",{"base64":"/A=="}]}`: &OpenPaneArgs{Argv: []string{"a", "\xfc"}},
		`{"type":"send","keys":["up"]}`:                       &SendArgs{Keys: []string{"up"}},
		`{"type":"open_pane","argv":["a"],"ratio":0.25}`: &OpenPaneArgs{
			Argv: []string{"a"}, Ratio: new(0.25),
		},
	} {
		if r := DecodeRequest([]byte(line)); r.Err != nil || !reflect.DeepEqual(r.Args, expected) {
			t.Errorf("%s: actual %+v, %v", line, r.Args, r.Err)
		}
	}
}

func TestReplyPreservesRequestIDBytes(t *testing.T) {
	for _, id := range []string{
		`7`, `"7"`, `0`, `""`, `123456789012345678901234567890`, `1.50`, `"<\u00e9>"`, `{"a": [1]}`, `false`,
	} {
		r := DecodeRequest([]byte(`{"type":"list","id":` + id + `}`))
		actual := string(EncodeReply(r.ID, None{}, nil, 0))
		expected := `{"type":"reply","id":` + id + `,"ok":true,"result":{}}` + "\n"
		if actual != expected {
			t.Errorf("actual %s, expected %s", actual, expected)
		}
	}
	for _, line := range []string{
		`{"type":"list"}`, `{"type":"list","id":null}`, `{"type":"list","x":{"id":1}}`,
		`{"type":,"id":1}`, `[1]`, `garbage`,
	} {
		if r := DecodeRequest([]byte(line)); r.ID != nil {
			t.Errorf("%s has the id %s", line, r.ID)
		}
	}
}

func TestInvalidRequestKeepsIDAndNamesField(t *testing.T) {
	for fields, expected := range map[string]string{
		`"type":"nope"`:                                    `unknown_verb unknown verb "nope"`,
		`"pane":0`:                                         "bad_request type is missing",
		`"type":5`:                                         "bad_request type: expected string",
		`"type":"focus","pane":null`:                       "bad_request pane: expected pane id or label",
		`"type":"focus","pane":""`:                         "bad_request pane: expected pane id or label",
		`"type":"focus","pane":1.5`:                        "bad_request pane: expected pane id or label",
		`"type":"send","pane":[0]`:                         "bad_request pane: expected pane id or label",
		`"type":"open_pane","target":true`:                 "bad_request target: expected pane id or label",
		`"type":"capture","lines":"4"`:                     "bad_request lines: expected integer",
		`"type":"capture","lines":1e99`:                    "bad_request lines: expected integer",
		`"type":"capture","offset":1.0,"lines":0.5`:        "bad_request lines: expected integer, not 0.5",
		`"type":"send","text":"` + "\xfc" + `"`:            "bad_request text: the string is not valid UTF-8",
		`"type":"open_pane","argv":["\udcfc"]`:             "bad_request argv: the string is not valid UTF-8",
		`"type":"open_pane","cwd":{"a":1}`:                 "bad_request cwd: expected string, not object",
		`"type":"send","text":{"base64":"/A=="}`:           "bad_request text: expected string, not object",
		`"type":"send","keys":"up"`:                        "bad_request keys: expected list of strings",
		`"type":"send","keys":[1]`:                         "bad_request keys: expected string",
		`"type":"send","enter":"yes"`:                      "bad_request enter: expected boolean",
		`"type":"send","text":"cut`:                        "bad_request the line is not a JSON object",
		`"type":"list"}{"type":"list"`:                     "bad_request the line is not a JSON object",
		`"type":"list","x":` + strings.Repeat("[", 20_000): "bad_request the line is not a JSON object",
	} {
		r := DecodeRequest([]byte(`{"id":9,` + fields + `}`))
		coded, ok := errors.AsType[*Error](r.Err)
		if !ok || string(r.ID) != "9" || !strings.HasPrefix(string(coded.Code)+" "+coded.Message, expected) {
			t.Errorf("%.60s: actual id %s and %+v, expected %s", fields, r.ID, r.Err, expected)
		}
	}
}

func TestEncodedLinesMatchWireFormat(t *testing.T) {
	id := jsontext.Value("1")
	for expected, actual := range map[string][]byte{
		`{"type":"shutdown"}`:             EncodeEvent(ShutdownEvent{}),
		`{"type":"pane_closed","pane":0}`: EncodeEvent(PaneClosed{}),
		`{"type":"snapshot","pane":2,"state":"running","exitCode":0,"dead":false,"cmd":"a && b"}`: EncodeEvent(
			PaneSnapshot{PaneState{Pane: 2, State: Running, Cmd: "a && b"}},
		),
		`{"type":"reply","id":1,"ok":false,"code":"busy","error":"not\nnow"}`: EncodeReply(
			id, nil, Busy.Errorf("not\nnow"), 0,
		),
		`{"type":"reply","id":1,"ok":false,"code":"internal","error":"oops"}`: EncodeReply(
			id, nil, errors.New("oops"), 0,
		),
	} {
		if string(actual) != expected+"\n" {
			t.Errorf("actual %s, expected %s", actual, expected)
		}
	}
}

func FuzzDecodeRequest(f *testing.F) {
	f.Add(`{"type":"send","id":"a","pane":"x","text":"\u00e9","keys":["up"],"enter":true}`)
	f.Add(`{"id":{"a":[1e9]},"type":"open_pane","argv":["a"],"target":0,"ratio":0.5`)
	for _, verb := range Verbs {
		f.Add(`{"type":"` + verb.Name + `","id":1,"pane":0,"lines":2}`)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line, _, _ := strings.Cut(text, "\n")
		r := DecodeRequest([]byte(line))
		if r.Err == nil {
			encoded, err := EncodeRequest(r.Verb, 1, r.Args)
			if again := DecodeRequest(encoded); err != nil || again.Err != nil || again.Verb != r.Verb {
				t.Fatalf("%+v was encoded as %s: %v, %v", r.Args, encoded, err, again.Err)
			}
		} else if !errors.Is(r.Err, BadRequest) && !errors.Is(r.Err, UnknownVerb) {
			t.Fatalf("the refusal is %#v", r.Err)
		}
		if r.ID == nil {
			return
		}
		reply := EncodeReply(r.ID, None{}, r.Err, 0)
		if !jsontext.Value(reply).IsValid(EncodeOptions) || bytes.IndexByte(reply, '\n') != len(reply)-1 {
			t.Fatalf("the reply %q is not one line of JSON", reply)
		}
	})
}
