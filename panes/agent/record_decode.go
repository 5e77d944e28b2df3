package agent

import (
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strings"
	"time"
)

// decodeRecord decodes as much of line as possible into record. Agents write whatever a model or a tool produced, so
// invalid UTF-8, a lone surrogate, a duplicate name or a field of the wrong type must not lose the other fields.
func decodeRecord(line []byte, record any) {
	_ = json.Unmarshal(line, record,
		jsontext.AllowInvalidUTF8(true),
		jsontext.AllowDuplicateNames(true),
		json.MatchCaseInsensitiveNames(true),
		jsonv1.ReportErrorsWithLegacySemantics(true), // continues after a field of the wrong type
	)
}

// messageContent is the blocks of a message. A plain JSON string decodes as one text block.
type messageContent []contentBlock

type contentBlock struct {
	Type, Text, Name string
	// Thought marks a model's reasoning, which is not part of its response.
	Thought bool
}

func (c *messageContent) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != jsontext.KindString {
		return json.UnmarshalDecode(decoder, (*[]contentBlock)(c))
	}
	*c = messageContent{{Type: "text"}}
	return json.UnmarshalDecode(decoder, &(*c)[0].Text)
}

func (c messageContent) getText() (text string) {
	for _, b := range c {
		if !b.Thought && (b.Type == "" || strings.EqualFold(b.Type, "text")) {
			text = joinParagraphs(text, b.Text)
		}
	}
	return text
}

// fromUnixMilli returns the zero time for a missing timestamp.
func fromUnixMilli(milliseconds int64) time.Time {
	if milliseconds == 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds).UTC()
}
