// Package serve answers HTTP from a built snapshot.
//
// A [Server] guards and logs each request, and hands it to the current build. A request is answered
// from one build alone: if the folder changes under it, it starts again with the new one.
package serve

import (
	"errors"
	"io/fs"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"sitegen/internal/config"
	"sitegen/internal/output"
)

// Options set up a server.
type Options struct {
	Loopback bool         // only this machine can connect, so it may be a local preview
	Watch    bool         // pages reload themselves, and show mistakes
	Log      *slog.Logger // nil for none
}

// A Server serves the latest build of a site. It is safe for concurrent use.
type Server struct {
	options Options
	host    config.Host // whose doors it offers
	live    *live       // nil unless it watches
	current atomic.Pointer[build]

	dir       string // the built folder that it follows, if any
	reloading sync.Mutex
	started   time.Time
	nextLook  atomic.Int64 // since started
}

// New returns a server that has no site until Show or Follow gives it one.
func New(options Options) *Server {
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	s := &Server{options: options, host: config.Sitegen, started: time.Now()}
	if options.Watch {
		s.live = newLive()
	}
	return s
}

// AsHost returns a handler that offers only what host would serve of the snapshot: $SITE.
func AsHost(snapshot *output.Snapshot, host config.Host) http.Handler {
	s := New(Options{})
	s.host = host
	s.Show(snapshot)
	return s
}

// Show serves the snapshot from now on.
func (s *Server) Show(snapshot *output.Snapshot) {
	b := newBuild(snapshot, s.host, s.options.Watch)
	s.current.Store(b)
	if s.live != nil {
		s.live.announce(liveState{Build: b.id})
	}
}

// Follow serves the built folder dir, and each later build of it. It returns the present one.
func (s *Server) Follow(dir string) (*output.Snapshot, error) {
	snapshot, err := output.OpenBuilt(dir)
	if err != nil {
		return nil, err
	}
	s.dir = dir
	s.Show(snapshot)
	return snapshot, nil
}

const (
	lookEvery   = 2 * time.Millisecond   // at a followed folder; sooner than a build can exit and a client start
	retryEvery  = 200 * time.Millisecond // while its manifest cannot be read
	waitOnBuild = 20 * time.Second       // for a file that went with the folder
)

// latest returns the build to answer from. Requests do the looking, so an idle server does nothing.
func (s *Server) latest() *build {
	if s.dir == "" || int64(time.Since(s.started)) < s.nextLook.Load() {
		return s.current.Load()
	}
	s.reloading.Lock()
	defer s.reloading.Unlock()
	if int64(time.Since(s.started)) < s.nextLook.Load() {
		return s.current.Load()
	}
	pause := lookEvery
	if b := s.current.Load(); b.Outdated() || b.Stale() {
		if snapshot, err := output.OpenBuilt(s.dir); err == nil {
			s.Show(snapshot)
			s.options.Log.Info("new build", "pages", len(snapshot.Index.Pages))
		} else if !errors.Is(err, fs.ErrNotExist) {
			pause = retryEvery
			b.warnOnce.Do(func() { s.options.Log.Warn("keeping the last build", "error", err) })
		}
	}
	s.nextLook.Store(int64(time.Since(s.started) + pause))
	return s.current.Load()
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	x := &exchange{ResponseWriter: w, request: r}
	defer x.log(s.options.Log, start)

	b := s.latest()
	if s.options.Loopback && !x.guardPreview(b) || !x.readBody() {
		return
	}
	if s.live != nil && s.live.serve(x, b) {
		return
	}
	err := b.answer(x)
	for errors.Is(err, output.ErrStale) && time.Since(start) < waitOnBuild && r.Context().Err() == nil {
		time.Sleep(lookEvery)
		if next := s.latest(); next != b {
			b = next
			x.reset()
			err = b.answer(x)
		}
	}
	if err != nil {
		x.reset()
		s.fail(x, b, err)
	}
}

func (s *Server) fail(x *exchange, b *build, err error) {
	s.options.Log.Error("cannot answer", "path", x.request.URL.Path, "error", err)
	switch {
	case errors.Is(err, output.ErrStale):
		x.Header().Set("Retry-After", "5")
		x.refuse(http.StatusServiceUnavailable, "The site is being replaced.")
	case s.live != nil:
		showMistake(x, http.StatusInternalServerError, b.id, err.Error())
	default:
		x.refuse(http.StatusInternalServerError, "This could not be made. The server's log says why.")
	}
}
