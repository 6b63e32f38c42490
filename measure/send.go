package measure

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"sitegen/internal/diag"
	"sitegen/internal/wire"
	"sitegen/measure/curl"
)

const (
	defaultTimeout = 10 * time.Second
	maxRead        = 8 << 20
	maxKept        = 64 << 10
)

// A reply is an answer as it came, with the request that got it. It holds secrets.
type reply struct {
	answer
	hop       *curl.Hop
	elsewhere bool     // it came from a substitute
	remote    bool     // it came from another machine
	cookies   []string // set by it, by a redirect on the way, or in the jar that it was asked with
	jar       curl.Jar
	length    int // of its body on the wire; -1 if that is not known
}

func (r *reply) stillEncoded() bool {
	return !r.hop.Decode && !slices.Contains([]string{"", "identity"}, r.Header.Get("content-encoding"))
}

// attempt sends a probe once, and follows its redirects if it says so.
func (s *session) attempt(ctx context.Context, p *probe) (*reply, error) {
	values := s.valuesFor(p)
	hop, err := p.command.Request(values)
	if err != nil {
		return nil, diag.From(err, diag.Failure)
	}
	if p.inspects {
		return s.inspect(ctx, p, hop)
	}
	// A captured value may hold a secret that a service has echoed.
	secrets, steered := p.secrets, false
	for _, source := range p.sources {
		secrets = slices.Concat(secrets, s.secretsIn(values[source.capture]))
		steered = steered || p.dynamic() && s.trials[source].remote
	}
	left := cmp.Or(p.command.MaxTime, defaultTimeout)
	var trail reply
	if p.jarFrom != nil {
		trail.jar = s.trials[p.jarFrom].jar
		trail.cookies = trail.jar.Pairs()
	}
	for {
		cookies := trail.jar.For(hop.URL)
		if hop, err = hop.WithCookies(cookies); err != nil {
			return nil, diag.From(err, diag.Failure)
		}
		way, err := s.route(hop.URL, p.onSite || p.dynamic() && p.usesSite)
		if err == nil && steered && way.name == "" && way.via == "" {
			err = diag.Wrong("if that is meant, make it a target in sitegen.toml", "an answer from another machine leads to %s", hop.URL.Origin())
		}
		if err == nil {
			err = s.admit(&hop.Request, way, slices.Concat(secrets, s.secretsIn(cookies)))
		}
		if err != nil {
			problem := diag.From(err, diag.Mistake)
			if trail.Redirects != nil {
				problem.Msg = "the redirect is not followed: " + problem.Msg
			}
			return nil, problem
		}
		r, err := s.exchange(ctx, p, hop, way, &left)
		if err != nil {
			return nil, err
		}
		r.Redirects, r.cookies = trail.Redirects, slices.Concat(trail.cookies, r.Header.Values("set-cookie"))
		if p.command.KeepsCookies {
			r.jar = trail.jar.With(hop.URL, r.Header)
		}
		r.elsewhere, r.remote = trail.elsewhere || way.to != "", trail.remote || way.via == "" && !way.url.Loopback()
		next, err := hop.Redirected(r.Status, r.Header)
		if next == nil || err != nil {
			return r, err
		}
		if len(r.Redirects) == p.command.MaxRedirects {
			return nil, fmt.Errorf("it still redirects after the limit of %d redirects", p.command.MaxRedirects)
		}
		r.Redirects = append(r.Redirects, fmt.Sprint(r.Status, " ", r.Header.Get("location")))
		if next.URL.Origin() != hop.URL.Origin() {
			secrets = s.secretsIn(next.URL.String() + "\n" + strings.Join(next.Header, "\n") + "\n" + string(next.Body))
		}
		hop, trail, steered = next, *r, steered || r.remote
	}
}

// exchange sends one request within the time that is left, and reads its answer.
func (s *session) exchange(ctx context.Context, p *probe, hop *curl.Hop, way route, left *time.Duration) (*reply, error) {
	origin := s.origin(way)
	release, err := origin.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	defer func(start time.Time) { *left -= time.Since(start) }(time.Now())
	ctx, cancel := context.WithTimeout(ctx, *left)
	defer cancel()

	response, err := s.client.Send(ctx, way.outgoing(hop.Request))
	if err != nil {
		return nil, explain(ctx, err, p, way, "did not answer")
	}
	defer response.Close()
	origin.answered.Store(true)
	r := &reply{hop: hop, answer: answer{Protocol: response.Protocol, Status: response.Status, Reason: response.Reason, Header: response.Header}}
	if err := r.read(ctx, response.Body, p.events); err != nil {
		return nil, explain(ctx, err, p, way, "did not finish its answer")
	}
	if r.length = len(r.Body); r.Remark != "" || hop.Decode && r.Header.Has("content-encoding") {
		r.length = -1
	}
	if !r.stillEncoded() {
		r.toUTF8()
	}
	if way.to != "" {
		r.answer = s.mapBack(r.answer, way)
	}
	return r, nil
}

// read takes in the body. A stream ends after the events that are wanted, or with the time.
func (r *reply) read(ctx context.Context, from io.Reader, events int) error {
	limited := &io.LimitedReader{R: from, N: maxRead + 1}
	if !r.isStream() || r.hop.Method == http.MethodHead {
		data, err := io.ReadAll(limited)
		if r.Body = body(data); limited.N == 0 {
			return diag.New(diag.Failure, diag.Pos{}, "the answer is larger than the limit of %d MB", maxRead>>20).WithHint("ask for a part with -r, or for the head with -I")
		}
		if r.hop.Method == http.MethodHead && len(data) > 0 {
			r.Body, r.Remark = "", strayBody
		}
		return err
	}
	stream, chunk := streamBuffer{left: cmp.Or(events, -1)}, make([]byte, 16<<10)
	for {
		n, err := limited.Read(chunk)
		switch {
		case stream.add(chunk[:n]):
			r.Remark = fmt.Sprintf("stopped after event %d", events)
		case err == nil:
			continue
		case limited.N == 0 || errors.Is(ctx.Err(), context.DeadlineExceeded):
			r.Remark = heldOpen
		case err != io.EOF:
			return err
		}
		r.Body = body(stream.text)
		return nil
	}
}

// explain words a failure to get an answer, and marks one that another try may mend.
func explain(ctx context.Context, err error, p *probe, way route, what string) error {
	origin := way.url.Origin()
	if _, worded := errors.AsType[diag.Problem](err); worded {
		return err
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return diag.New(diag.Outage, diag.Pos{}, "%s %s: %v", origin, what, err).WithHint("name the certificate's authority with --cacert FILE")
	}
	if _, plain := errors.AsType[tls.RecordHeaderError](err); plain {
		return diag.New(diag.Outage, diag.Pos{}, "%s %s: it does not speak TLS", origin, what).WithHint("is its address http://?")
	}
	_, unsent := errors.AsType[*wire.ConnectError](err)
	cause, broken := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, wire.ErrRefused):
		return diag.Wrong("", "%s: %v", origin, err)
	case ctx.Err() != nil && unsent:
		return unreachable{diag.New(diag.Outage, diag.Pos{}, "%s %s: no connection within %s", origin, what, cmp.Or(p.command.MaxTime, defaultTimeout)), origin}
	case ctx.Err() != nil:
		return diag.New(diag.Outage, diag.Pos{}, "%s %s within %s", origin, what, cmp.Or(p.command.MaxTime, defaultTimeout)).WithHint("--max-time gives a probe longer")
	case broken:
		err = cause.Err
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("it closed the connection")
	default:
		return diag.New(diag.Outage, diag.Pos{}, "%s %s: %v", origin, what, err)
	}
	problem := diag.New(diag.Outage, diag.Pos{}, "%s %s: %v", origin, what, err)
	if unsent && broken && cause.Op == "dial" {
		return unreachable{starting{problem.WithHint("--wait waits for a service that is starting; --allow-stale builds from the old records")}, origin}
	}
	return starting{problem}
}
