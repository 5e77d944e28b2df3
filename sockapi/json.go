package sockapi

import (
	"cmp"
	jsonv1 "encoding/json" // only for options that v2 does not export
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"reflect"
	"unicode/utf8"
)

// EncodeOptions are the conventions of the JSON that magmux writes. They replace invalid UTF-8
// with U+FFFD, which suits text for display only: see ByteStringOptions.
var EncodeOptions = json.JoinOptions(
	json.Deterministic(true),
	json.FormatNilMapAsNull(true),
	json.FormatNilSliceAsNull(true),
	jsontext.AllowDuplicateNames(true), // no Go value has any, and the check takes time
	jsontext.AllowInvalidUTF8(true),
	jsontext.EscapeForJS(true), // some line readers split at U+2028
	jsontext.PreserveRawStrings(true),
	jsonv1.FormatDurationAsNano(true),
)

// DecodeOptions are the conventions of the JSON that magmux reads. Names match in any letter
// case, because a request whose "Pane" was skipped as unknown would go to the default pane.
var DecodeOptions = json.JoinOptions(
	json.MatchCaseInsensitiveNames(true),
	jsontext.AllowDuplicateNames(true),
	jsonv1.FormatDurationAsNano(true),
	jsonv1.MatchCaseSensitiveDelimiter(true),
)

// LenientDecodeOptions are for another program's JSON. Decoding replaces invalid UTF-8,
// and continues after a field of the wrong type.
var LenientDecodeOptions = json.JoinOptions(
	DecodeOptions, jsontext.AllowInvalidUTF8(true), jsonv1.ReportErrorsWithLegacySemantics(true),
)

// ByteStringOptions encode and decode a string that is not UTF-8 as {"base64":"…"}, so that
// paths, arguments and environment variables keep their bytes.
var ByteStringOptions = json.JoinOptions(
	json.WithMarshalers(json.MarshalToFunc(encodeByteString)),
	json.WithUnmarshalers(json.UnmarshalFromFunc(decodeByteString)),
)

type byteString struct {
	Base64 []byte `json:"base64"`
}

func encodeByteString(encoder *jsontext.Encoder, text *string) error {
	if utf8.ValidString(*text) {
		return errors.ErrUnsupported // selects the default encoding
	}
	return json.MarshalEncode(encoder, byteString{[]byte(*text)})
}

func decodeByteString(decoder *jsontext.Decoder, text *string) error {
	if decoder.PeekKind() != jsontext.KindBeginObject {
		return errors.ErrUnsupported
	}
	value, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	var decoded byteString
	if json.Unmarshal(value, &decoded) != nil || decoded.Base64 == nil {
		return &json.SemanticError{JSONKind: jsontext.KindBeginObject}
	}
	*text = string(decoded.Base64)
	return nil
}

// MarshalLine encodes value with EncodeOptions and then options, and appends a newline.
func MarshalLine(value any, options ...json.Options) ([]byte, error) {
	line, err := json.Marshal(value, EncodeOptions, json.JoinOptions(options...))
	if err != nil {
		return nil, err
	}
	return append(line, '\n'), nil
}

// UnmarshalArguments decodes the JSON object of a request into args. An error has the code
// BadRequest and names the field. As in JSON Schema, 100.0 and 1e2 are integers.
func UnmarshalArguments(object []byte, args any, options ...json.Options) error {
	allOptions := json.JoinOptions(DecodeOptions, json.JoinOptions(options...))
	err := json.Unmarshal(object, args, allOptions)
	mismatch, isMismatch := errors.AsType[*json.SemanticError](err)
	if isMismatch && mismatch.JSONKind == jsontext.KindNumber {
		// Formatting fails for a syntax error further on, and leaves the copy as it was.
		canonical := jsontext.Value(object).Clone()
		err = canonical.Format(DecodeOptions, jsontext.CanonicalizeRawFloats(true))
		err = cmp.Or(err, json.Unmarshal(canonical, args, allOptions))
	}
	if err != nil {
		return describeRequestError(err, object)
	}
	return nil
}

func describeRequestError(err error, object jsontext.Value) error {
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok && mismatch.JSONPointer != "" {
		return BadRequest.Errorf("%.40s: expected %s, not %.40s",
			getFieldName(mismatch.JSONPointer), DescribeType(mismatch.GoType), DescribeValue(mismatch))
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return BadRequest.Errorf("the line is not a JSON object")
	case object.IsValid(DecodeOptions, jsontext.AllowInvalidUTF8(true)):
		return newInvalidUTF8Error(syntax.JSONPointer)
	}
	return BadRequest.Errorf("the line is not a JSON object: %v at byte %d", syntax.Err, syntax.ByteOffset)
}

func newInvalidUTF8Error(pointer jsontext.Pointer) error {
	return BadRequest.Errorf("%.40s: the string is not valid UTF-8", getFieldName(pointer))
}

// getFieldName returns the name of the top-level field that pointer is in.
func getFieldName(pointer jsontext.Pointer) string {
	for name := range pointer.Tokens() {
		return name
	}
	return "a field name"
}

// DescribeValue returns the JSON value that could not be decoded, or its kind if the error has no copy of it.
func DescribeValue(mismatch *json.SemanticError) string {
	switch {
	case len(mismatch.JSONValue) > 0:
		return string(mismatch.JSONValue)
	case mismatch.JSONKind == jsontext.KindBeginObject:
		return "object"
	case mismatch.JSONKind == jsontext.KindBeginArray:
		return "array"
	}
	return mismatch.JSONKind.String()
}

// DescribeType returns the name of the JSON type that a field of type t has.
func DescribeType(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[PaneRef]():
		return "pane id or label"
	case t == reflect.TypeFor[jsontext.Value]():
		return "any"
	case t == reflect.TypeFor[[]byte]():
		return "base64 string"
	case t.Name() == "Time":
		return "RFC 3339 time"
	case kind == reflect.Pointer:
		return DescribeType(t.Elem())
	case kind == reflect.Slice:
		return "list of " + DescribeType(t.Elem()) + "s"
	case kind == reflect.Struct || kind == reflect.Map:
		return "object"
	case kind == reflect.Int:
		return "integer"
	case kind == reflect.Float64:
		return "number"
	case kind == reflect.Bool:
		return "boolean"
	default:
		return kind.String()
	}
}
