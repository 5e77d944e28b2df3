package mock

import "strings"

// A Playbook is a Script as data, so that it can be passed to another process.
type Playbook []Rule

// A Rule gives the reply for each step of a turn whose prompt contains Trigger.
type Rule struct {
	Trigger string `json:"Cue"`
	Replies []Reply
}

// SelectReply is a Script. It falls back to ReplyByKeyword if no rule matches.
func (p Playbook) SelectReply(turn Turn) Reply {
	for _, rule := range p {
		if step := len(turn.Results); strings.Contains(turn.Prompt, rule.Trigger) && step < len(rule.Replies) {
			return rule.Replies[step]
		}
	}
	return ReplyByKeyword(turn)
}
