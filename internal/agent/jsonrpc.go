package agent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// maxBatch keeps a small request from asking for a huge answer.
const maxBatch = 50

// postMCP hands a POST to the SDK, and turns the refusals that it gives in plain text into
// JSON-RPC errors, which is all that a client can read.
func (d *Doors) postMCP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // one that is cut short is refused as broken JSON
	var batch []json.RawMessage
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) && json.Unmarshal(body, &batch) == nil && len(batch) > maxBatch {
		refuseRPC(w, r, http.StatusBadRequest, body, fmt.Sprintf("a batch is over the limit of %d messages", maxBatch))
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	r.Header["Accept"] = []string{jsonType + ", " + streamType} // the SDK wants both named, and answers in JSON
	held := &textRefusal{ResponseWriter: w}
	if d.mcp().ServeHTTP(held, r); held.status != 0 {
		refuseRPC(w, r, held.status, body, strings.TrimSpace(held.text.String()))
	}
}

type rpcReply struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  any             `json:"result,omitempty"`
	Error   *jsonrpc.Error  `json:"error,omitempty"`
}

func refuseRPC(w http.ResponseWriter, r *http.Request, status int, request []byte, message string) {
	var call struct{ ID json.RawMessage }
	_ = json.Unmarshal(request, &call) // an id that cannot be read is null
	reply := rpcReply{Version: "2.0", ID: call.ID, Error: &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: message}}
	switch {
	case !json.Valid(request):
		reply.Error.Code = jsonrpc.CodeParseError
	case call.ID != nil && strings.HasSuffix(message, `" unsupported`):
		// Clients of the older revisions take any other status for a broken connection.
		status, reply.Error.Code = http.StatusOK, jsonrpc.CodeMethodNotFound
	}
	send(w, r, status, jsonType, encode(reply))
}

// A textRefusal holds back an answer in plain text, and lets any other through.
type textRefusal struct {
	http.ResponseWriter
	status int
	text   strings.Builder
}

func (t *textRefusal) WriteHeader(status int) {
	if strings.HasPrefix(t.Header().Get("Content-Type"), "text/plain") {
		t.status = status
		return
	}
	t.ResponseWriter.WriteHeader(status)
}

func (t *textRefusal) Write(data []byte) (int, error) {
	if t.status != 0 {
		return t.text.Write(data)
	}
	return t.ResponseWriter.Write(data)
}

func (t *textRefusal) Unwrap() http.ResponseWriter { return t.ResponseWriter }
