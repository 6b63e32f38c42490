// Package diag holds problems with their positions, and the exit status they add up to.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// A Kind says how a problem ends a run. A later kind outranks an earlier one.
type Kind int

const (
	// Warning never fails a run.
	Warning Kind = iota
	// Flaw is a warning in a build, and a failure in check and under --strict.
	Flaw
	// Failure is drift, a broken expectation or a failed check: status 1.
	Failure
	// Outage is a target that did not answer: status 3.
	Outage
	// Mistake is wrong input in pages, config or flags: status 2.
	Mistake
)

// A Pos is a place in a file. File is slash-separated and relative to the site's folder.
// Either part may be zero where it is not known.
type Pos struct {
	File string
	Line int
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// A Problem says what is wrong, where, and how to fix it if that is known.
type Problem struct {
	Pos
	Kind      Kind
	Msg, Hint string
}

// New returns a problem with a formatted message.
func New(kind Kind, pos Pos, format string, args ...any) Problem {
	return Problem{Pos: pos, Kind: kind, Msg: fmt.Sprintf(format, args...)}
}

// Wrong returns a mistake and its hint, which may be "", at no place yet.
func Wrong(hint, format string, args ...any) Problem {
	return New(Mistake, Pos{}, format, args...).WithHint(hint)
}

// From returns the problem that err is, or else a new one of that kind.
func From(err error, kind Kind) Problem {
	if problem, ok := errors.AsType[Problem](err); ok {
		return problem
	}
	return New(kind, Pos{}, "%v", err)
}

// At returns p at another place.
func (p Problem) At(pos Pos) Problem {
	p.Pos = pos
	return p
}

// WithHint returns p with the way to fix it.
func (p Problem) WithHint(hint string) Problem {
	p.Hint = hint
	return p
}

func (p Problem) Error() string {
	s := p.Msg
	if p.Kind <= Flaw {
		s = "warning: " + s
	}
	if p.File != "" {
		s = p.String() + ": " + s
	}
	if p.Hint != "" {
		s += "\n\thint: " + p.Hint
	}
	return s
}

// A List gathers the problems of a run.
type List []Problem

// Add appends problems.
func (l *List) Add(problems ...Problem) { *l = append(*l, problems...) }

// Sorted returns the problems by file and line, each once.
func (l List) Sorted() List {
	return slices.Compact(slices.SortedFunc(slices.Values(l), func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Msg, b.Msg))
	}))
}

// Strict returns the problems with every flaw made a failure.
func (l List) Strict() List {
	strict := slices.Clone(l)
	for i := range strict {
		if strict[i].Kind == Flaw {
			strict[i].Kind = Failure
		}
	}
	return strict
}

// Status returns the exit status that the worst problem calls for.
func (l List) Status() int {
	worst := Warning
	for _, p := range l {
		worst = max(worst, p.Kind)
	}
	return [...]int{Failure: 1, Mistake: 2, Outage: 3}[worst]
}
