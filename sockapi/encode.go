package sockapi

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"slices"
)

// An eventLine has the fields of Body after the type. Body is a struct, or an encoded object.
type eventLine[B any] struct {
	Type string `json:"type"`
	Body B      `json:",embed"`
}

type requestLine struct {
	Type        string         `json:"type"`
	ID          uint64         `json:"id,omitzero"`
	Descriptors int            `json:"descriptors,omitzero"`
	Args        jsontext.Value `json:",embed"`
}

type replyLine[R any] struct {
	Type   string         `json:"type"`
	ID     jsontext.Value `json:"id"`
	OK     bool           `json:"ok"`
	Result R              `json:"result,omitzero"`
	// Failure is nil if OK is set.
	Failure     *Error `json:",embed"`
	Descriptors int    `json:"descriptors,omitzero"`
}

// EncodeEvent returns the line for one of Events.
func EncodeEvent(event Event) []byte {
	name, _ := event.Describe()
	// The events that can be large are encoded in one pass, which needs their static type.
	switch event := event.(type) {
	case Output:
		return mustMarshalLine(&eventLine[Output]{name, event})
	case Snapshot:
		return mustMarshalLine(&eventLine[Snapshot]{name, event})
	}
	return mustMarshalLine(&eventLine[jsontext.Value]{name, mustMarshalLine(event)})
}

// EncodeReply returns the reply with err, or else with result, to the request with id.
func EncodeReply(id jsontext.Value, result any, err error, descriptorCount int) []byte {
	reply := replyLine[any]{Type: "reply", ID: id, OK: true, Result: result, Descriptors: descriptorCount}
	if err != nil {
		reply.OK, reply.Result, reply.Failure = false, nil, AsError(err)
	}
	if kind := id.Kind(); kind != jsontext.KindBeginObject && kind != jsontext.KindBeginArray {
		return mustMarshalLine(&reply)
	}
	// The id must be echoed byte for byte, and the encoder would remove the whitespace inside this one.
	reply.ID = nil
	return bytes.Replace(mustMarshalLine(&reply), []byte(`"id":null`), slices.Concat([]byte(`"id":`), id), 1)
}

// EncodeRequest returns the line for a verb whose arguments are a struct. With the id 0 it asks for no reply.
// It refuses a string that is not UTF-8, unless the verb takes byte strings.
func EncodeRequest(verb *VerbInfo, id uint64, args any) ([]byte, error) {
	return EncodeRequestWithFiles(verb, id, args, 0)
}

// EncodeRequestWithFiles is EncodeRequest for a line that is sent with descriptorCount descriptors.
func EncodeRequestWithFiles(verb *VerbInfo, id uint64, args any, descriptorCount int) ([]byte, error) {
	fields, err := json.Marshal(args, EncodeOptions, jsontext.AllowInvalidUTF8(false), verb.getStringOptions())
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && syntax.JSONPointer != "" {
		return nil, newInvalidUTF8Error(syntax.JSONPointer)
	}
	var line []byte
	if err == nil {
		line, err = MarshalLine(&requestLine{Type: verb.Name, ID: id, Descriptors: descriptorCount, Args: fields})
	}
	switch {
	case err != nil:
		return nil, BadRequest.Errorf("cannot encode the arguments of %s: %v", verb.Name, err)
	case len(line) > MaxLineBytes+len("\n"):
		return nil, NewOverlongRequest(nil).Err
	}
	return line, nil
}

func mustMarshalLine(value any) []byte {
	line, err := MarshalLine(value)
	if err != nil {
		panic(err) // the wire types have nothing that cannot be encoded
	}
	return line
}
