package measure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sitegen/internal/diag"
)

const (
	maxDetails = 8
	maxHistory = 10
	runMeasure = "run sitegen measure"
)

// conclude turns the page's trials into outcomes and problems, and takes the answers that may be taken.
func (s *sheet) conclude() {
	whole := s.IDs == nil         // whether every probe of the page has its answer
	upset := map[string]*probe{}  // by origin: a write that went wrong, after which no answer is to be trusted
	reported := map[string]bool{} // outages, each of which a page reports once
	for _, p := range s.probes {
		t := s.trials[p]
		if t == nil {
			whole = false
			continue
		}
		outcome := Outcome{File: p.File, Line: p.Line, Page: s.Name, ID: p.id, Request: p.title(), Status: t.head.Status, Seconds: t.took.Seconds()}
		origin := p.request.URL.Origin()
		switch {
		case t.skipped:
			outcome.Verdict, outcome.Details = Skipped, []string{"a value that it needs was not captured"}
		case t.problems != nil:
			s.reportFailure(p, t, &outcome, reported)
		case !p.chosen:
			whole = false
			continue
		default:
			s.take(p, t, &outcome, upset[origin])
		}
		if s.Mode != Check && !p.request.Safe() && !p.onSite && s.wentWrong(p, t) {
			upset[origin] = cmp.Or(upset[origin], p)
		}
		whole = whole && s.answered[p.key] != nil
		s.result.Outcomes = append(s.result.Outcomes, outcome)
	}
	if s.Mode == Record && len(s.answered) > 0 {
		var err error
		if s.result.Written, err = writeRecord(s.Tree, s.Record, s.entries(whole)); err != nil {
			s.problems.Add(diag.New(diag.Mistake, diag.Pos{File: s.Record}, "cannot be written: %v", err))
		}
	}
}

// wentWrong reports whether a write may have left its service in another state than the page counts on.
func (s *sheet) wentWrong(p *probe, t *trial) bool {
	if old := s.stored[p.key]; old != nil && old.Answer.Status != 0 {
		return t.entry == nil || t.problems != nil && t.head.Status != old.Answer.Status
	}
	return t.entry == nil || t.problems != nil && t.head.Status >= 300
}

func (s *sheet) reportFailure(p *probe, t *trial, outcome *Outcome, reported map[string]bool) {
	outcome.Verdict = Failed
	for _, problem := range t.problems {
		cause := strings.TrimPrefix(problem.Msg, p.title()+": ")
		outcome.Details = append(outcome.Details, cause)
		if problem.Kind == diag.Outage {
			if outcome.Verdict = Down; s.AllowStale && s.stored[p.key].serves(p) {
				problem.Kind, problem.Hint = diag.Warning, "its old record is used, and the page says so"
			}
		}
		outcome.Fails = outcome.Fails || problem.Kind > diag.Flaw
		// Where nothing answers at all, the page's first probe says so for the rest.
		if key := fmt.Sprint(problem.Kind, cause); outcome.Verdict != Down || !strings.Contains(cause, "did not answer:") || !reported[key] {
			reported[key] = true
			s.problems.Add(problem)
		}
	}
}

// take holds a good answer against the record, and keeps it unless it follows a write that failed.
func (s *sheet) take(p *probe, t *trial, outcome *Outcome, after *probe) {
	old, now := s.stored[p.key], t.entry
	var differences []difference
	switch {
	case old == nil:
		outcome.Verdict = New
		old = s.stored.named(p)
	case old.Rules != now.Rules:
		outcome.Verdict = New
		if old.Answer.Status != 0 && now.Answer.Status != 0 && old.Answer.Status != now.Answer.Status {
			differences = drift(p, old, now)[:1]
		}
	default:
		differences, outcome.Verdict = drift(p, old, now), Unchanged
		if !old.serves(p) {
			outcome.Verdict = New
		}
	}
	if differences != nil {
		outcome.Verdict, outcome.Details = Changed, details(differences, difference.String)
	}
	outcome.Hint = remedyHint(t.unsteady, differences)
	if t.unsteady != nil && outcome.Verdict != Changed {
		s.problems.Add(diag.New(diag.Warning, p.Pos, "%s differs between two requests in a row: %s", p.title(), summarize(t.unsteady)).WithHint(outcome.Hint))
	}
	switch {
	case outcome.Verdict == Unchanged:
	case after != nil:
		s.problems.Add(diag.New(diag.Warning, p.Pos, "%s is not recorded, because the %s on line %d failed%s",
			p.title(), after.request.Method, after.Line, indented(outcome.Details)))
		outcome.Verdict = Skipped
		return
	case s.Mode == Check && outcome.Verdict == New:
		outcome.Fails, outcome.Details = true, []string{s.unrecorded(p).Msg}
		s.problems.Add(s.unrecorded(p))
	case s.Mode == Check:
		hint := outcome.Hint
		if outcome.Fails = true; t.unsteady == nil {
			hint = strings.TrimSuffix(runMeasure+" to record it; "+hint, "; ")
		}
		s.problems.Add(diag.New(diag.Failure, p.Pos, "%s has changed%s", p.title(), indented(outcome.Details)).WithHint(hint))
	}
	s.answered[p.key] = s.merge(p, old, now, differences)
}

// merge returns the entry to keep. An answer that has not changed keeps its bytes and its date.
func (s *sheet) merge(p *probe, old, now *entry, differences []difference) *entry {
	merged := *now
	if merged.Since = s.today; old == nil {
		return &merged
	}
	merged.History = old.History
	switch {
	case differences != nil:
		merged.History = slices.Insert(slices.Clone(old.History), 0, past{Until: s.today, Status: old.Answer.Status, Changed: summarize(differences)})
		merged.History = merged.History[:min(len(merged.History), maxHistory)]
	case old.Key == now.Key && old.Rules != now.Rules:
		merged.Since = old.Since
	case drift(p, old, now) == nil:
		// What the target itself has said outranks a substitute's word, and replaces it.
		if merged.Since = old.Since; old.Key == now.Key && (now.Elsewhere || !old.Elsewhere) {
			merged.Answer, merged.Elsewhere = old.Answer, old.Elsewhere
		}
	}
	return &merged
}

// entries returns the record to write. Entries that no probe owns go only once the page is whole.
func (s *sheet) entries(whole bool) (entries []*entry) {
	owned := map[string]bool{}
	for _, p := range s.probes {
		if e := cmp.Or(s.answered[p.key], s.stored[p.key]); e != nil {
			entries, owned[p.key] = append(entries, e), true
		}
	}
	for _, key := range sortedKeys(s.stored, nil) {
		if !whole && !owned[key] {
			entries = append(entries, s.stored[key])
		}
	}
	return entries
}

func (s *sheet) unrecorded(p *probe) diag.Problem {
	what := "has no record"
	if s.stored[p.key] != nil || s.stored.named(p) != nil {
		what = "has been edited since its record"
	}
	return diag.New(diag.Failure, p.Pos, "%s %s", p.title(), what).WithHint(runMeasure)
}

// details words each difference once, up to a number that can be read.
func details(differences []difference, word func(difference) string) (lines []string) {
	for i, d := range differences {
		if len(lines) == maxDetails {
			return append(lines, fmt.Sprintf("and %d more", len(differences)-i))
		}
		if line := word(d); line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// summarize names what differs. It gives no values but the status: history outlives the rules that hide them.
func summarize(differences []difference) string {
	if differences[0].what == "status" {
		return "status " + differences[0].old + " → " + differences[0].now
	}
	return strings.Join(details(differences, func(d difference) string { return shorten(d.what, cellLength) }), ", ")
}
