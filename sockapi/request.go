package sockapi

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"reflect"
	"strconv"
)

// MaxLineBytes is the longest request, in bytes.
const MaxLineBytes = 16 << 20

// A ClientID numbers a connection.
type ClientID uint64

// Connected notifies the model of a new client. The model responds with Server.SendSnapshot.
type Connected struct{ Client ClientID }

// Left notifies the model that a client has disconnected. It follows the client's last request.
type Left struct{ Client ClientID }

// A Call is a request that has no reply yet. Each must be passed to Server.Reply exactly once, even if it has no ID and
// nothing will be written.
type Call struct {
	Client ClientID
	// PID is the process that connected, or 0 if the system does not report it.
	PID int
	// ID is the request's id as it was written, or nil.
	ID jsontext.Value
	// Descriptors is the number of descriptors sent with the request. Server.TakeFiles returns them.
	Descriptors int

	// The remaining fields belong to the server. FilesID is the key under which it holds the descriptors,
	// LineBytes is the request's length, and InOrder is VerbInfo.InOrder.
	FilesID   uint64
	LineBytes int
	InOrder   bool
}

// A Request is a line from a client.
type Request struct {
	Call
	Verb *VerbInfo
	// Args points to the verb's type of arguments.
	Args any
	// Err is set if the line is invalid. Verb and Args may then be nil.
	Err error
}

// DecodeRequest reads one line. Unknown fields are ignored.
func DecodeRequest(line []byte) Request {
	var envelope struct {
		Type string         `json:"type"`
		ID   jsontext.Value `json:"id"`
		// Descriptors is left raw: to most verbs it is an unknown field, which may hold anything.
		Descriptors jsontext.Value `json:"descriptors"`
	}
	// Invalid UTF-8 is refused with the arguments, once the id is known.
	err := json.Unmarshal(line, &envelope, DecodeOptions, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		envelope.ID = findField(line, "id")
	}
	r := Request{LineBytes: len(line)}
	if string(envelope.ID) != "null" {
		r.ID = envelope.ID
	}
	verb := findVerb(envelope.Type)
	switch {
	case err != nil:
		r.Err = describeRequestError(err, line)
	case envelope.Type == "":
		r.Err = BadRequest.Errorf("type is missing")
	case verb == nil:
		r.Err = UnknownVerb.Errorf("unknown verb %.80q (capabilities lists them)", envelope.Type)
	default:
		r.Verb, r.Args, r.InOrder = verb, reflect.New(verb.Args).Interface(), verb.InOrder
		r.Err = UnmarshalArguments(line, r.Args, verb.getStringOptions())
		if verb.Internal {
			r.Descriptors, _ = strconv.Atoi(string(envelope.Descriptors)) // the handler refuses too few
		}
	}
	return r
}

// NewOverlongRequest returns the failed request for a line that starts with head and exceeds MaxLineBytes. Its id may
// have been in the discarded part, so it always gets a reply.
func NewOverlongRequest(head []byte) Request {
	r := Request{ID: findField(head, "id"), Err: BadRequest.Errorf("the line is longer than %d MiB", MaxLineBytes>>20)}
	if r.ID == nil {
		r.ID = jsontext.Value("null")
	}
	return r
}
