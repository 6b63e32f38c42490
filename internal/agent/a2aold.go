package agent

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A2A 0.3 is answered here: only one method of it applies, and the SDK's adapter links all of gRPC.
const oldA2AVersion, oldSendMessage = "0.3.0", "message/send"

type oldMessage struct {
	Kind      string    `json:"kind"`
	ID        string    `json:"messageId"`
	ContextID string    `json:"contextId"`
	Role      string    `json:"role"`
	Parts     []oldPart `json:"parts"`
}

type oldPart struct {
	Kind string `json:"kind"`
	Text string `json:"text,omitempty"`
	Data any    `json:"data,omitempty"`
}

// answerOld takes a message as 1.0 reads it, which differs from 0.3 only in what is not used.
func (d *Doors) answerOld(w http.ResponseWriter, r *http.Request, call a2aCall) {
	message := cmp.Or(call.Params.Message, &a2a.Message{})
	text, data, err := d.answerMessage(message)
	reply := rpcReply{Version: "2.0", ID: call.ID}
	switch {
	case errors.Is(err, a2a.ErrInvalidParams):
		reply.Error = &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
	case err != nil:
		reply.Error = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
	default:
		parts := []oldPart{{Kind: "text", Text: text}}
		if data != nil {
			parts = append(parts, oldPart{Kind: "data", Data: data})
		}
		reply.Result = oldMessage{"message", a2a.NewMessageID(), cmp.Or(message.ContextID, a2a.NewContextID()), "agent", parts}
	}
	send(w, r, http.StatusOK, jsonType, encode(reply))
}
