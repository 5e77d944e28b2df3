package sockapi

// This file decodes the lines that a session sends.

import (
	"bytes"
	"encoding/base64"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"sync"
)

var decoderPool = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// findField returns the value of a top-level field, or nil. It reads no further than that field,
// so the rest of the line may be long or malformed.
func findField(line []byte, name string) jsontext.Value {
	decoder := decoderPool.Get().(*jsontext.Decoder)
	defer decoderPool.Put(decoder)
	decoder.Reset(bytes.NewBuffer(line), DecodeOptions, jsontext.AllowInvalidUTF8(true))
	if token, _ := decoder.ReadToken(); token.Kind() != jsontext.KindBeginObject {
		return nil
	}
	for {
		token, err := decoder.ReadToken()
		if err != nil || token.Kind() != jsontext.KindString {
			return nil
		}
		matches := token.String() == name
		if value, err := decoder.ReadValue(); err != nil || matches {
			return value.Clone()
		}
	}
}

// ParseLineType returns the type of a line from a session, or "" if it has none.
func ParseLineType(line []byte) string {
	name, _ := jsontext.AppendUnquote(nil, findField(line, "type")) // empty unless it is a string
	return string(name)
}

// ParseReplyID returns the id of a reply to a request from EncodeRequest.
func ParseReplyID(line []byte) (uint64, error) {
	return strconv.ParseUint(string(findField(line, "id")), 10, 64)
}

// DecodeReply returns the result in a reply, or its *Error.
func DecodeReply[R any](line []byte) (R, error) {
	result, _, err := DecodeReplyWithFiles[R](line)
	return result, err
}

// DecodeReplyWithFiles is DecodeReply that also returns the number of descriptors sent with the line.
func DecodeReplyWithFiles[R any](line []byte) (result R, descriptorCount int, err error) {
	var reply replyLine[R]
	switch err := json.Unmarshal(line, &reply, DecodeOptions); {
	case err != nil:
		return result, 0, fmt.Errorf("cannot decode the reply: %w", err)
	case reply.OK:
		return reply.Result, reply.Descriptors, nil
	case reply.Failure == nil:
		return reply.Result, 0, Internal.Errorf("the reply has neither a result nor an error")
	}
	return reply.Result, 0, reply.Failure
}

// Unknown is an event that this version cannot read, as from a later magmux.
type Unknown struct {
	Type string
	Line jsontext.Value
}

// Describe implements Event.
func (u Unknown) Describe() (name, when string) { return u.Type, "" }

// DecodeEvent returns a value of one of the types in Events, or else an Unknown.
func DecodeEvent(line []byte) Event {
	if output, ok := decodeOutput(line); ok {
		return output
	}
	name := ParseLineType(line)
	for _, prototype := range Events {
		if prototypeName, _ := prototype.Describe(); prototypeName != name {
			continue
		}
		decoded := reflect.New(reflect.TypeOf(prototype))
		if json.Unmarshal(line, decoded.Interface(), DecodeOptions) != nil {
			break
		}
		event := decoded.Elem().Interface().(Event)
		if all, ok := event.(Snapshot); !ok || all.Panes != nil { // PaneSnapshot has the same name
			return event
		}
	}
	return Unknown{Type: name, Line: bytes.TrimSpace(line)}
}

// decodeOutput takes half the time of json.Unmarshal, which scans the base64 text before it decodes it.
// It accepts only the layout that EncodeEvent writes. DecodeEvent decodes any other with json.Unmarshal.
func decodeOutput(line []byte) (_ Output, ok bool) {
	rest, ok := bytes.CutPrefix(line, []byte(`{"type":"output","pane":`))
	if !ok {
		return Output{}, false
	}
	number, encoded, _ := bytes.Cut(rest, []byte(`,"data":"`))
	pane, paneErr := strconv.Atoi(string(number))
	data, dataErr := base64.StdEncoding.AppendDecode(nil, bytes.TrimSuffix(encoded, []byte("\"}\n")))
	return Output{Pane: PaneID(pane), Data: data}, paneErr == nil && dataErr == nil
}

// FindPane returns the open pane with uid from an encoded Snapshot. It decodes no other pane, because there may be a
// thousand closed ones.
func FindPane(snapshot []byte, uid string) (pane PaneState, found bool) {
	var list struct {
		Panes []jsontext.Value `json:"panes"`
	}
	quotedUID, _ := jsontext.AppendQuote(nil, uid) // invalid UTF-8 matches no pane
	if json.Unmarshal(snapshot, &list, DecodeOptions) != nil {
		return PaneState{}, false
	}
	for _, encoded := range slices.Backward(list.Panes) {
		var p PaneState
		if bytes.Contains(encoded, quotedUID) && json.Unmarshal(encoded, &p) == nil && p.UID == uid && !p.Closed {
			return p, true
		}
	}
	return PaneState{}, false
}
