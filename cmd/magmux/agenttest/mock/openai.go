package mock

import (
	"encoding/json/v2"
	"strings"
)

// openAI is the Responses API, used by Codex.
type openAI struct{}

type openAIRequest struct {
	Input []struct {
		Type    string       `json:"type"`
		Role    string       `json:"role"`
		Content content      `json:"content"`
		Output  content      `json:"output"`
		Tools   []openAITool `json:"tools"`
	} `json:"input"`
	Tools []openAITool `json:"tools"`
	Text  outputFormat `json:"text"`
}

// openAITool is a tool, or a namespace of them.
type openAITool struct {
	Name  string       `json:"name"`
	Tools []openAITool `json:"tools"`
}

func listOpenAIToolNames(tools []openAITool) []string {
	var names []string
	for _, tool := range tools {
		if tool.Tools == nil {
			names = append(names, tool.Name)
		}
		names = append(names, listOpenAIToolNames(tool.Tools)...)
	}
	return names
}

func (openAI) decodeRequest(body []byte) (request, error) {
	var wire openAIRequest
	if err := json.Unmarshal(body, &wire, jsonOptions); err != nil {
		return request{}, err
	}
	req := request{expectsJSON: wire.Text.Format != nil}
	for _, item := range wire.Input {
		wire.Tools = append(wire.Tools, item.Tools...)
		switch {
		case strings.HasSuffix(item.Type, "call_output"):
			req.addResult(item.Output.text())
		case item.Role == "user":
			for _, b := range item.Content {
				req.addUserText(b.Text)
			}
		}
	}
	req.turn.Tools = listOpenAIToolNames(wire.Tools)
	return req, nil
}

type openAIEvent struct {
	Type         string         `json:"type"`
	Response     openAIResponse `json:"response,omitzero"`
	OutputIndex  *int           `json:"output_index,omitzero"`
	ContentIndex *int           `json:"content_index,omitzero"`
	Item         openAIItem     `json:"item,omitzero"`
	ItemID       string         `json:"item_id,omitzero"`
	Delta        string         `json:"delta,omitzero"`
}

type openAIResponse struct {
	ID    string      `json:"id"`
	Usage openAIUsage `json:"usage,omitzero"`
}

type openAIUsage struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
	Total  int `json:"total_tokens"`
}

type openAIItem struct {
	Type      string       `json:"type"`
	ID        string       `json:"id,omitzero"`
	Role      string       `json:"role,omitzero"`
	Content   []openAIText `json:"content,omitzero"`
	CallID    string       `json:"call_id,omitzero"`
	Namespace string       `json:"namespace,omitzero"`
	Name      string       `json:"name,omitzero"`
	Arguments string       `json:"arguments,omitzero"`
}

type openAIText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func (openAI) writeReply(out *stream, _ request, reply Reply) {
	send := func(e openAIEvent) { out.send(e.Type, e) }
	response := openAIResponse{ID: out.newID("resp")}
	send(openAIEvent{Type: "response.created", Response: response})

	first := new(0)
	message := openAIItem{Type: "message", ID: out.newID("msg"), Role: "assistant", Content: []openAIText{}}
	send(openAIEvent{Type: "response.output_item.added", OutputIndex: first, Item: message})
	for word := range out.paceWords(reply) {
		send(openAIEvent{
			Type: "response.output_text.delta", ItemID: message.ID, OutputIndex: first, ContentIndex: first,
			Delta: word,
		})
	}
	message.Content = []openAIText{{"output_text", reply.Text}}
	send(openAIEvent{Type: "response.output_item.done", OutputIndex: first, Item: message})

	if call := reply.Call; call != nil {
		item := openAIItem{
			Type: "function_call", CallID: out.newID("call"), Name: call.Name, Arguments: string(call.Arguments),
		}
		if namespace, name, found := strings.Cut(call.Name, "."); found {
			item.Namespace, item.Name = namespace, name
		}
		send(openAIEvent{Type: "response.output_item.done", OutputIndex: new(1), Item: item})
	}
	response.Usage = openAIUsage{Input: 100, Output: 20, Total: 120}
	send(openAIEvent{Type: "response.completed", Response: response})
}
