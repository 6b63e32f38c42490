package measure

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"sitegen/internal/diag"
	"sitegen/measure/curl"
	"sitegen/measure/redact"
)

// A session is the sending of one page's probes, in order.
type session struct {
	*sheet
	known       curl.Values       // $SITE and the values captured so far
	hidden      redact.Set        // the secrets, those values, and what the page marks or types as a credential
	credentials map[string]string // by the name of a cookie or a header: its last value
}

func newSession(s *sheet) *session {
	return &session{sheet: s, known: curl.Values{}, hidden: s.secrets, credentials: map[string]string{}}
}

// A trial is what came of sending one probe.
type trial struct {
	entry    *entry // nil without an answer
	head     answer // of the reply, for the checks between probes; its secrets are hidden
	length   int    // of the reply's body
	jar      curl.Jar
	problems diag.List // why the entry is not taken
	unsteady []difference
	skipped  bool
	remote   bool
	took     time.Duration
}

func (t *trial) succeeded() bool { return t.entry != nil && t.problems == nil }

func (s *sheet) needsSite() bool {
	return slices.ContainsFunc(s.probes, func(p *probe) bool { return p.due() && p.usesSite })
}

// remembers reports whether this process has already measured the probe as it now stands.
// Any edit may change what $SITE answers, so what needs nothing else is asked again.
func (s *sheet) remembers(p *probe) bool {
	siteAlone := p.onSite && !slices.ContainsFunc(p.sources, func(source *probe) bool { return !source.onSite })
	return !siteAlone && s.answered[p.key].serves(p)
}

// addPrerequisites marks the probes without which the chosen ones would get other answers, or none.
func (s *sheet) addPrerequisites() {
	if !slices.ContainsFunc(s.probes, func(p *probe) bool { return !p.chosen }) {
		return
	}
	for _, p := range s.probes {
		if !p.chosen {
			continue
		}
		if p.mirrored != nil {
			p.mirrored.needed = true
		}
		for _, other := range s.hiders(p) {
			other.needed = true
		}
	}
	later := map[string]bool{} // the origins of later probes that are due
	for _, p := range slices.Backward(s.probes) {
		// A write that is known to be refused changes nothing, and one sent earlier by this process has had its effect.
		refused := s.stored[p.key] != nil && s.stored[p.key].Answer.Status >= 400
		p.needed = p.needed || !p.request.Safe() && later[p.request.URL.Origin()] && !p.onSite && !refused && !s.remembers(p)
		if p.due() {
			later[p.request.URL.Origin()] = true
			for _, source := range p.sources {
				source.needed = true
			}
			if p.jarFrom != nil {
				p.jarFrom.needed = true
			}
		}
	}
}

// preflight reports a probe that the grants do not cover, so that the run stops before it sends anything.
func (s *sheet) preflight(p *probe) {
	var err error
	switch {
	case p.onSite && p.secrets != nil:
		err = diag.Wrong("set it on the page", "$%s has no value, and no secret is sent to $SITE", p.secrets[0])
	case p.onSite:
	case p.dynamic():
		// Its origin is not known yet. The grants are checked again once it is.
		if i := slices.IndexFunc(p.secrets, func(name string) bool { return s.grant(name) == nil }); i >= 0 {
			err = diag.Wrong("take it from the environment with --secret "+p.secrets[i]+"@ORIGIN", "$%s has no value", p.secrets[i])
		} else if !p.request.Safe() && s.writable == nil {
			err = diag.Wrong("grant it with --allow-writes", "%s may change something", p.request.Method)
		}
	default:
		way, _ := s.route(p.request.URL, false)
		err = s.admit(&p.request.Request, way, p.secrets)
	}
	if err == nil {
		return
	}
	// Where one grant would do for several probes of a page, the first asks for it.
	problem := diag.From(err, diag.Mistake).At(p.Pos)
	asked := slices.ContainsFunc(s.problems, func(earlier diag.Problem) bool { return earlier.Hint == problem.Hint })
	if !asked || problem.Hint == "" || p.onSite {
		s.problems.Add(problem)
	}
}

// measure sends the probes that are due, and takes their answers unless the run is interrupted.
func (s *sheet) measure(ctx context.Context) {
	sending := newSession(s)
	if s.siteURL != "" {
		sending.known[siteVariable] = s.siteURL
	}
	s.trials = map[*probe]*trial{}
	for _, p := range s.probes {
		if !p.due() {
			continue
		}
		start := time.Now()
		t := sending.try(ctx, p)
		if ctx.Err() != nil {
			s.trials = nil
			return
		}
		t.took, s.trials[p] = time.Since(start), t
		s.Progress(int(s.done.Add(1)), s.total)
	}
	s.withholdUnhidden()
	s.compareProbes()
	s.conclude()
}

func (s *session) valuesFor(p *probe) curl.Values {
	values := curl.Values{}
	for _, name := range p.command.Variables {
		if g := s.grant(name); g != nil && slices.Contains(p.secrets, name) {
			values[name] = g.value
		} else {
			values[name] = s.known[name]
		}
	}
	return values
}

func (s *session) satisfies(p *probe, r *reply) bool {
	return !slices.ContainsFunc(p.expects, func(e expectation) bool { return !e.holds(&r.answer, s.known) })
}

func (s *session) try(ctx context.Context, p *probe) *trial {
	t := &trial{}
	fail := func(hidden redact.Set, problem diag.Problem) {
		problem.Pos, problem.Msg, problem.Hint = p.Pos, p.title()+": "+hidden.Text(problem.Msg), hidden.Text(problem.Hint)
		t.problems.Add(problem)
	}
	uncaptured := slices.ContainsFunc(p.sources, func(source *probe) bool { return s.known[source.capture] == "" })
	if t.skipped = uncaptured || p.jarFrom != nil && !s.trials[p.jarFrom].succeeded(); t.skipped {
		delete(s.known, p.capture)
		return t
	}
	r, err := s.fetch(ctx, p)
	if err != nil {
		delete(s.known, p.capture)
		fail(s.hidden, diag.From(err, diag.Outage))
		return t
	}
	expected := maps.Clone(s.known)
	var broken []string
	if p.capture != "" {
		if err := s.capture(p, r); err != nil {
			broken = append(broken, err.Error())
		}
	}
	safe, hidden := s.hide(p, r)
	t.entry, t.head, t.length, t.remote = s.settle(p, r, safe), safe, r.length, r.remote
	t.head.Body, t.jar = "", r.jar
	for _, e := range p.expects {
		if !e.holds(&r.answer, expected) {
			broken = append(broken, e.broken(&safe))
		}
	}
	for _, message := range slices.Concat(broken, s.departures(p, r, &safe)) {
		fail(hidden, diag.New(diag.Failure, p.Pos, "%s", message))
	}
	if t.problems == nil {
		t.unsteady = s.askAgain(ctx, p, t.entry)
	}
	return t
}

// departures returns what is wrong with an answer apart from its expectations.
func (s *session) departures(p *probe, r *reply, safe *answer) (messages []string) {
	if p.command.Fail && r.Status >= 400 && !p.expectsStatus(&r.answer) {
		messages = append(messages, fmt.Sprintf("curl -f fails on status %d", r.Status))
	}
	if _, err := printed(p.command, safe); err != nil && p.capture == "" {
		messages = append(messages, err.Error())
	}
	for _, at := range p.secret.paths {
		// With a slip in the path, or a field that has a new name, the secret would be published.
		if at.Query().Singular() != nil && r.Status < 300 && r.Body != "" && r.selectAll(at) == nil {
			messages = append(messages, fmt.Sprintf("the answer has no secret at json %s; for one that may be absent, write $..NAME", at))
		}
	}
	if p.onSite || p.inspects {
		return messages
	}
	return append(messages, s.Validate(Exchange{
		Method: r.hop.Method, URL: r.hop.URL.HTTP(),
		Status: r.Status, Header: r.Header.HTTP(), Body: []byte(r.Body),
		Partial: r.Remark != "" || r.stillEncoded(),
	})...)
}

// askAgain sends a safe probe once more if its answer is new or changed, and returns what differs between the two.
func (s *session) askAgain(ctx context.Context, p *probe, first *entry) []difference {
	old := s.stored[p.key]
	repeatable := p.request.Safe() && p.capture == "" && p.command.SavesJar == "" && !p.inspects && first.Answer.Remark != heldOpen
	if !p.chosen || !repeatable || s.Mode == InMemory {
		return nil
	}
	if old != nil && old.Rules == first.Rules && drift(p, old, first) == nil {
		return nil
	}
	r, err := s.attempt(ctx, p)
	if err != nil || r.isOutage() {
		return nil
	}
	safe, _ := s.hide(p, r)
	return drift(p, first, s.settle(p, r, safe))
}
