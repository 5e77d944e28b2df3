package mock

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
)

// gemini is the streamGenerateContent API, used by Gemini CLI.
type gemini struct{}

type geminiRequest struct {
	Contents []geminiContent `json:"contents"`
	Tools    []struct {
		Functions []geminiFunction `json:"functionDeclarations"`
	} `json:"tools"`
}

type geminiContent struct {
	Role  string       `json:"role"`
	Parts []geminiPart `json:"parts"`
}

type geminiPart struct {
	Text   *string         `json:"text,omitzero"`
	Call   *geminiFunction `json:"functionCall,omitzero"`
	Result *geminiResult   `json:"functionResponse,omitzero"`
}

type geminiFunction struct {
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"args"`
}

type geminiResult struct {
	Response struct {
		Output string `json:"output"`
		Error  string `json:"error"`
	} `json:"response"`
}

func (gemini) decodeRequest(body []byte) (request, error) {
	var wire geminiRequest
	if err := json.Unmarshal(body, &wire, jsonOptions); err != nil {
		return request{}, err
	}
	var req request
	for _, tool := range wire.Tools {
		for _, function := range tool.Functions {
			req.turn.Tools = append(req.turn.Tools, function.Name)
		}
	}
	for _, message := range wire.Contents {
		if message.Role != "user" {
			continue
		}
		for _, part := range message.Parts {
			switch {
			case part.Result != nil:
				req.addResult(cmp.Or(part.Result.Response.Output, part.Result.Response.Error))
			case part.Text != nil:
				req.addUserText(*part.Text)
			}
		}
	}
	return req, nil
}

type geminiEvent struct {
	Candidates []geminiCandidate `json:"candidates"`
	Usage      geminiUsage       `json:"usageMetadata,omitzero"`
}

type geminiCandidate struct {
	Content      geminiContent `json:"content"`
	FinishReason string        `json:"finishReason,omitzero"`
}

type geminiUsage struct {
	Input  int `json:"promptTokenCount"`
	Output int `json:"candidatesTokenCount"`
	Total  int `json:"totalTokenCount"`
}

func (gemini) writeReply(out *stream, _ request, reply Reply) {
	newCandidates := func(part geminiPart, finishReason string) []geminiCandidate {
		return []geminiCandidate{{geminiContent{"model", []geminiPart{part}}, finishReason}}
	}
	for word := range out.paceWords(reply) {
		out.send("", geminiEvent{Candidates: newCandidates(geminiPart{Text: &word}, "")})
	}
	last := geminiPart{Text: new("")}
	if call := reply.Call; call != nil {
		last = geminiPart{Call: &geminiFunction{call.Name, call.Arguments}}
	}
	out.send("", geminiEvent{newCandidates(last, "STOP"), geminiUsage{Input: 100, Output: 20, Total: 120}})
}
