package agent

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"log/slog"
	"maps"
	"net/http"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/log"
)

const a2aUsage = `Send text to search for it, or a JSON object such as {"skill":"read","path":"/"} to use any skill.`

func (d *Doors) serveA2A(w http.ResponseWriter, r *http.Request) {
	quiet := log.AttachLogger(r.Context(), slog.New(slog.DiscardHandler))
	d.a2a().ServeHTTP(w, r.WithContext(quiet))
}

// newA2A answers each message with a message, so there is never a task to keep.
func (d *Doors) newA2A() http.Handler {
	execute := func(_ context.Context, call *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
		return func(yield func(a2a.Event, error) bool) {
			reply := a2a.NewMessage(a2a.MessageRoleAgent)
			reply.ContextID = call.ContextID
			text, data, err := d.answerMessage(call.Message)
			if _, refused := errors.AsType[*refusal](err); refused {
				err = a2a.NewError(a2a.ErrInvalidParams, err.Error()+" "+a2aUsage)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if reply.Parts = append(reply.Parts, a2a.NewTextPart(text)); data != nil {
				reply.Parts = append(reply.Parts, a2a.NewDataPart(data))
			}
			yield(reply, nil)
		}
	}
	enforcer, _ := a2asrv.NewAgentCardEnforcer(d.agentCard("")) // it fails only on a malformed media type
	return a2asrv.NewJSONRPCHandler(a2asrv.NewHandler(a2asrv.AgentExecutorFunc(execute),
		a2asrv.WithCallInterceptors(enforcer), a2asrv.WithLogger(slog.New(slog.DiscardHandler))))
}

// answerMessage runs the skill that a message names in JSON, as data or as text, or else searches for its text.
func (d *Doors) answerMessage(message *a2a.Message) (text string, data any, err error) {
	var words []string
	call := map[string]any{}
	for _, part := range message.Parts {
		if object, ok := part.Data().(map[string]any); ok {
			maps.Copy(call, object)
		} else if named := (map[string]any{}); json.Unmarshal([]byte(part.Text()), &named) == nil && named["skill"] != nil {
			maps.Copy(call, named)
		} else {
			words = append(words, part.Text())
		}
	}
	name, ok := call["skill"].(string)
	if !ok {
		name = "search"
	}
	if delete(call, "skill"); name == "search" && call["q"] == nil && call["query"] == nil {
		call["q"] = strings.Join(words, " ")
	}
	t, err := d.findTool(name)
	if err != nil {
		return "", nil, err
	}
	return t.answer(d.library, encode(call))
}
