package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/log"
)

const a2aUsage = `Send text to search for it, or a JSON object such as {"skill":"read","path":"/"} to use any skill.`

// An a2aCall is what is read of a request before the SDK has it.
type a2aCall struct {
	ID     json.RawMessage
	Method string
	Params struct{ Message *a2a.Message }
}

// serveA2A goes by the method's name where no version is named. The protocol takes that to mean 0.3,
// but the two versions share no method, so a caller of 1.0 who forgot the header is understood too.
func (d *Doors) serveA2A(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // one that is cut short is refused as broken JSON
	var call a2aCall
	err := json.Unmarshal(body, &call)
	switch message := call.Params.Message; {
	case message != nil && slices.Contains(message.Parts, nil): // the SDK would panic
		refuseRPC(w, r, http.StatusOK, body, "a message's part cannot be null")
		return
	case call.Method == oldSendMessage && err != nil:
		refuseRPC(w, r, http.StatusOK, body, "the message cannot be read. "+a2aUsage)
		return
	case call.Method == oldSendMessage:
		d.answerOld(w, r, call)
		return
	case r.Header.Get(a2a.SvcParamVersion) == "":
		r.Header.Set(a2a.SvcParamVersion, string(a2a.Version))
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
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
	enforcer, _ := a2asrv.NewAgentCardEnforcer(d.agentCard("").AgentCard) // it fails only on a malformed media type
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
	if err == nil {
		text, data, err = t.answer(d.library, encode(call))
	}
	if _, refused := errors.AsType[*refusal](err); refused {
		err = a2a.NewError(a2a.ErrInvalidParams, err.Error()+" "+a2aUsage)
	}
	return text, data, err
}
