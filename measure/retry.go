package measure

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"sitegen/internal/diag"
	"sitegen/internal/wire"
)

const (
	perOrigin     = 8
	retries       = 2
	firstPause    = 100 * time.Millisecond
	longestPause  = time.Second
	maxRetryAfter = 10 * time.Second
)

// An origin is what a run knows of one service.
type origin struct {
	slots    chan struct{}
	answered atomic.Bool
	down     atomic.Pointer[diag.Problem] // once it cannot be reached, its other probes fail at once
}

func (r *run) origin(way route) *origin {
	key := way.via + way.url.Origin()
	known, found := r.origins.Load(key)
	if !found {
		known, _ = r.origins.LoadOrStore(key, &origin{slots: make(chan struct{}, perOrigin)})
	}
	return known.(*origin)
}

func (o *origin) acquire(ctx context.Context) (release func(), err error) {
	if problem := o.down.Load(); problem != nil {
		return nil, *problem
	}
	select {
	case o.slots <- struct{}{}:
		return func() { <-o.slots }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// starting is a failure such as a service has while it starts: another try may mend it.
type starting struct{ error }

func (e starting) Unwrap() error { return e.error }

// unreachable is a failure to connect, so nothing was sent.
type unreachable struct {
	error
	origin string
}

func (e unreachable) Unwrap() error { return e.error }

// fetch sends a probe until it has an answer to go by. Only a safe request is ever sent twice.
func (s *session) fetch(ctx context.Context, p *probe) (*reply, error) {
	if !p.request.Safe() {
		s.awaitService(ctx, p)
	}
	polling := time.Now().Add(p.wait)
	for try, pause := 0, firstPause; ; try, pause = try+1, min(2*pause, longestPause) {
		r, err := s.attempt(ctx, p)
		_, again := errors.AsType[starting](err)
		patient := time.Now().Before(s.patience) || time.Now().Before(polling)
		delay := pause
		switch {
		case err != nil:
			again = again && (patient || try < retries)
		case r.isOutage() && !p.expectsStatus(&r.answer):
			asked, asks := retryAfter(r.Header)
			if asks {
				again = try < retries && asked <= maxRetryAfter || time.Until(s.patience) > asked
			} else {
				again = patient && (r.Status > http.StatusNotImplemented || p.wait > 0)
			}
			delay, err = max(pause, asked), outage(&r.answer)
		default:
			again = time.Now().Before(polling) && !s.satisfies(p, r)
		}
		if !again || !p.request.Safe() || !sleep(ctx, delay) {
			s.giveUp(err)
			return r, err
		}
	}
}

func (s *session) giveUp(err error) {
	if failed, ok := errors.AsType[unreachable](err); ok {
		if known, found := s.origins.Load(failed.origin); found && !known.(*origin).answered.Load() {
			known.(*origin).down.Store(new(diag.From(err, diag.Outage)))
		}
	}
}

func outage(a *answer) error {
	what := "a bot challenge"
	if a.Status == http.StatusTooManyRequests || a.Status >= 500 {
		what = "an outage"
	}
	return diag.New(diag.Outage, diag.Pos{}, "it answered %d, which is taken for %s", a.Status, what).
		WithHint(fmt.Sprintf("if that is the answer to document, end the command with # %d", a.Status))
}

func retryAfter(header wire.Header) (time.Duration, bool) {
	value := header.Get("retry-after")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	at, err := http.ParseTime(value)
	return time.Until(at), err == nil
}

// awaitService holds a write back under --wait until its service answers, since a write gets one try.
// A port that accepts proves nothing: a container's does before the service is up.
func (s *session) awaitService(ctx context.Context, p *probe) {
	way, err := s.route(p.request.URL, false)
	if err != nil || p.onSite {
		return
	}
	knock := &wire.Request{Method: http.MethodOptions, URL: way.url, Header: wire.Header{"Host: " + way.url.Host}, Insecure: p.request.Insecure, Roots: p.request.Roots}
	knock.URL.Target = "/"
	for pause := firstPause; !s.origin(way).answered.Load() && time.Now().Before(s.patience); pause = min(2*pause, longestPause) {
		bounded, cancel := context.WithTimeout(ctx, min(defaultTimeout, time.Until(s.patience)))
		response, err := s.client.Send(bounded, knock)
		if cancel(); err == nil {
			if response.Close(); response.Status <= http.StatusNotImplemented {
				return
			}
		}
		if !sleep(ctx, pause) {
			return
		}
	}
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
