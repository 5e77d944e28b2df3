package mock

import "encoding/json/v2"

// anthropic is the Messages API, used by Claude Code, pi and opencode.
type anthropic struct{}

type anthropicRequest struct {
	Model    string `json:"model"`
	Messages []struct {
		Role    string  `json:"role"`
		Content content `json:"content"`
	} `json:"messages"`
	Tools []struct {
		Name string `json:"name"`
	} `json:"tools"`
	Output outputFormat `json:"output_config"`
}

func (anthropic) decodeRequest(body []byte) (request, error) {
	var wire anthropicRequest
	if err := json.Unmarshal(body, &wire, jsonOptions); err != nil {
		return request{}, err
	}
	req := request{model: wire.Model, expectsJSON: wire.Output.Format != nil}
	for _, tool := range wire.Tools {
		req.turn.Tools = append(req.turn.Tools, tool.Name)
	}
	for _, message := range wire.Messages {
		if message.Role != "user" {
			continue
		}
		for _, b := range message.Content {
			if b.Type == "tool_result" {
				req.addResult(b.Content.text())
			} else {
				req.addUserText(b.Text)
			}
		}
	}
	return req, nil
}

type anthropicEvent struct {
	Type    string           `json:"type"`
	Index   *int             `json:"index,omitzero"`
	Message anthropicMessage `json:"message,omitzero"`
	Block   anthropicBlock   `json:"content_block,omitzero"`
	Delta   anthropicDelta   `json:"delta,omitzero"`
	Usage   anthropicUsage   `json:"usage,omitzero"`
}

type anthropicMessage struct {
	ID         string           `json:"id"`
	Type       string           `json:"type"`
	Role       string           `json:"role"`
	Model      string           `json:"model"`
	Content    []anthropicBlock `json:"content"`
	StopReason *string          `json:"stop_reason"`
	Usage      anthropicUsage   `json:"usage"`
}

type anthropicBlock struct {
	Type  string    `json:"type"`
	Text  *string   `json:"text,omitzero"`
	ID    string    `json:"id,omitzero"`
	Name  string    `json:"name,omitzero"`
	Input *struct{} `json:"input,omitzero"`
}

type anthropicDelta struct {
	Type        string `json:"type,omitzero"`
	Text        string `json:"text,omitzero"`
	PartialJSON string `json:"partial_json,omitzero"`
	StopReason  string `json:"stop_reason,omitzero"`
}

type anthropicUsage struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
}

func (anthropic) writeReply(out *stream, req request, reply Reply) {
	send := func(e anthropicEvent) { out.send(e.Type, e) }
	usage := anthropicUsage{Input: 100, Output: 20}
	send(anthropicEvent{Type: "message_start", Message: anthropicMessage{
		ID: out.newID("msg"), Type: "message", Role: "assistant", Model: req.model, Content: []anthropicBlock{},
		Usage: usage,
	}})

	index := new(0)
	send(anthropicEvent{Type: "content_block_start", Index: index, Block: anthropicBlock{Type: "text", Text: new("")}})
	for word := range out.paceWords(reply) {
		send(anthropicEvent{
			Type: "content_block_delta", Index: index, Delta: anthropicDelta{Type: "text_delta", Text: word},
		})
	}
	send(anthropicEvent{Type: "content_block_stop", Index: index})

	stopReason := "end_turn"
	if call := reply.Call; call != nil {
		stopReason, index = "tool_use", new(1)
		send(anthropicEvent{Type: "content_block_start", Index: index, Block: anthropicBlock{
			Type: "tool_use", ID: out.newID("toolu"), Name: call.Name, Input: &struct{}{},
		}})
		send(anthropicEvent{Type: "content_block_delta", Index: index, Delta: anthropicDelta{
			Type: "input_json_delta", PartialJSON: string(call.Arguments),
		}})
		send(anthropicEvent{Type: "content_block_stop", Index: index})
	}
	send(anthropicEvent{Type: "message_delta", Delta: anthropicDelta{StopReason: stopReason}, Usage: usage})
	send(anthropicEvent{Type: "message_stop"})
}
