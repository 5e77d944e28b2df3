package mock

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"

	"magmux/sockapi"
)

// jsonOptions accept anything that an agent may send, such as an unpaired surrogate, and keep a script's own escapes.
var jsonOptions = json.JoinOptions(
	sockapi.LenientDecodeOptions,
	jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true), jsontext.PreserveRawStrings(true),
)

func mustMarshal(value any) jsontext.Value {
	data, err := json.Marshal(value, jsonOptions)
	if err != nil {
		panic(err) // only a script's malformed Call.Arguments can cause this
	}
	return data
}

func writeJSONLine(w io.Writer, value any) error {
	data, err := json.Marshal(value, jsonOptions)
	if err == nil {
		_, err = w.Write(append(data, '\n'))
	}
	return err
}
