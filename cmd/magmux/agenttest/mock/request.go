package mock

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"regexp"
	"strings"
)

var (
	pasteWrapper = regexp.MustCompile(`</?pasted_content[^>]*>`)
	injectedText = regexp.MustCompile(`^(<|\[Request interrupted|# AGENTS)`)
)

// request holds the fields that the mock uses, from any vendor's API.
type request struct {
	turn        Turn
	model       string
	expectsJSON bool
}

// addUserText starts a new turn, unless the agent wrote the text itself.
func (r *request) addUserText(text string) {
	text = strings.TrimSpace(pasteWrapper.ReplaceAllString(text, ""))
	switch {
	case strings.Contains(text, "<task-notification>"):
		r.turn.Prompt, r.turn.Results = "the background task", nil
	case text != "" && !injectedText.MatchString(text):
		r.turn.Prompt, r.turn.Results = text, nil
	}
}

func (r *request) addResult(text string) {
	r.turn.Results = append(r.turn.Results, text)
}

// content is a list of blocks. Anthropic and OpenAI both accept a plain string in its place.
type content []block

type block struct {
	Type    string  `json:"type"`
	Text    string  `json:"text"`
	Content content `json:"content"` // of a tool_result
}

func (c *content) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != jsontext.KindString {
		return json.UnmarshalDecode(decoder, (*[]block)(c))
	}
	*c = content{{Type: "text"}}
	return json.UnmarshalDecode(decoder, &(*c)[0].Text)
}

func (c content) text() string {
	texts := make([]string, len(c))
	for i, b := range c {
		texts[i] = b.Text
	}
	return strings.Join(texts, "\n")
}

// outputFormat has a Format when the reply must follow a JSON schema.
type outputFormat struct {
	Format *struct{} `json:"format"`
}
