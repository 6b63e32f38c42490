package serve

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"strings"
	"sync"
	"time"

	"sitegen/internal/diag"
	"sitegen/internal/negotiate"
)

const (
	liveScriptPath = "/_sitegen/live.js"
	liveEventsPath = "/_sitegen/events"
)

//go:embed live.js
var liveScript []byte

// liveState is all that a page needs to know, so one that missed an event loses nothing.
type liveState struct {
	Build    string   `json:"build"` // the one being served; "" before the first good one
	Problems []string `json:"problems,omitempty"`
}

// live tells the open pages of each build.
type live struct {
	mu      sync.Mutex
	state   liveState
	changed chan struct{} // closed when state is replaced
}

func newLive() *live { return &live{changed: make(chan struct{})} }

func (l *live) announce(state liveState) {
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.changed)
	l.state, l.changed = state, make(chan struct{})
}

func (l *live) now() (liveState, <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.state, l.changed
}

// ShowProblems lays what failed a build over the pages of the last good one. The server must watch.
func (s *Server) ShowProblems(problems diag.List) {
	state, _ := s.live.now()
	state.Problems = nil
	for _, problem := range problems {
		if problem.Kind > diag.Flaw {
			state.Problems = append(state.Problems, problem.Error())
		}
	}
	s.live.announce(state)
}

// serve answers for the script and its events, and for everything until a build has succeeded.
func (l *live) serve(x *exchange, b *build) (answered bool) {
	switch path := x.request.URL.Path; {
	case path == liveScriptPath:
		x.send(http.StatusOK, negotiate.ContentType(path), liveScript)
	case path == liveEventsPath:
		l.sendEvents(x)
	case b == nil:
		state, _ := l.now()
		showMistake(x, http.StatusServiceUnavailable, "", strings.Join(state.Problems, "\n"))
	default:
		return false
	}
	return true
}

func (l *live) sendEvents(x *exchange) {
	x.Header().Set("Content-Type", "text/event-stream")
	x.Header().Set("Cache-Control", "no-store")
	for x.request.Method == http.MethodGet {
		state, changed := l.now()
		data, _ := json.Marshal(state) // strings cannot fail
		_ = http.NewResponseController(x).SetWriteDeadline(time.Time{})
		fmt.Fprintf(x, "retry: 500\ndata: %s\n\n", data)
		x.Flush()
		select {
		case <-changed:
		case <-x.request.Context().Done():
			return
		}
	}
}

func withLiveScript(page []byte, build string) []byte {
	return insert(page, `<script type="module" src="`+liveScriptPath+"?build="+build+`"></script>`, "</body>")
}

// showMistake stands in for a page that cannot be made, and reloads once it can.
func showMistake(x *exchange, status int, build, mistake string) {
	if negotiate.Choose(x.header("Accept"), x.header("User-Agent")) != negotiate.HTML {
		x.refuse(status, mistake)
		return
	}
	page := `<!doctype html><html lang="en"><title>The build failed</title><link rel="icon" href="data:,">` +
		`<meta name="color-scheme" content="light dark"><pre>` + html.EscapeString(mistake) + "</pre>\n"
	x.send(status, negotiate.HTML.ContentType(), withLiveScript([]byte(page), build))
}
