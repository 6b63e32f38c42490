package measure

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"time"

	"sitegen/internal/diag"
	"sitegen/internal/parallel"
	"sitegen/internal/source"
)

// A Page is the probes of one page.
type Page struct {
	Name   string // within the content folder, such as "guide/setup.md"
	File   string // relative to the site's folder; "" if it is generated
	Record string // relative to the site's folder
	Fences []Fence
	Values []Value
}

// A Fence is a block of probes. Pos is its opening line.
type Fence struct {
	diag.Pos
	Options, Text string
}

// A Value is a {{measure EXPR}} in prose.
type Value struct {
	diag.Pos
	Expr string
}

// A Mode says whether probes are sent, and what becomes of the answers.
type Mode int

// The modes.
const (
	Read     Mode = iota // records only
	InMemory             // send, and show the answers
	Check                // send, and fail on drift
	Record               // send, and write the records
)

// Settings are what the command line decides. No page or config can change them.
type Settings struct {
	Mode        Mode
	Substitutes map[string]string // by target's name: the address that its probes go to
	Secrets     []Secret
	AllowWrites []string // targets' names and origins
	AllowStale  bool
	Wait        time.Duration // for services that are starting
	Pages, IDs  []string      // if there are any, only these are sent
	Dated       bool          // pages say on which day they were checked
	Preview     bool          // a probe without a record is marked on its page, and is no error
	Unshown     bool          // no page will be rendered
	Getenv      func(string) string
}

// A Secret is a variable's value and the one origin that may be sent it.
type Secret struct{ Name, Value, Origin string }

// A Site is $SITE.
type Site struct {
	Shown string                                       // its address on pages; "" if it has none
	Open  func() (url string, _ http.Handler, _ error) // called once, if a probe names it
}

// Options are the settings, and what a run needs from the site.
type Options struct {
	Settings
	Tree      *source.Tree
	Targets   map[string]string // addresses by name
	Site      Site
	Inspect   func(ctx context.Context, client *http.Client, url string) Inspection
	Validate  func(Exchange) []string // departures from a spec
	Highlight func(out *bytes.Buffer, lang, code string)
	Memory    *Memory
	Progress  func(done, total int)
	Now       time.Time
}

// A Memory keeps answers between runs, so that only edited probes are sent again.
type Memory struct{ records map[string]record }

// A Verdict is what became of a probe that was to be sent.
type Verdict string

// The verdicts.
const (
	Unchanged Verdict = "unchanged"
	New       Verdict = "new"
	Changed   Verdict = "changed"
	Failed    Verdict = "failed"
	Down      Verdict = "down"
	Skipped   Verdict = "skipped"
)

// An Outcome is one probe's part in a run. It holds no secret.
type Outcome struct {
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Page    string   `json:"page"`
	ID      string   `json:"id"`
	Request string   `json:"request"`
	Verdict Verdict  `json:"verdict"`
	Status  int      `json:"status,omitempty"`
	Details []string `json:"details,omitempty"` // the differences, or what is wrong
	Hint    string   `json:"hint,omitempty"`    // the lines that would mask what varies
	Fails   bool     `json:"fails"`             // whether it fails the run
	Seconds float64  `json:"seconds"`
}

// A Change is one entry of the history of a page's answers.
type Change struct {
	Day     time.Time
	Summary string
}

// A PageResult is what a run came to for one page.
type PageResult struct {
	Shown    Shown
	Changes  []Change
	Outcomes []Outcome
	Written  bool
}

// Run measures the pages, or reads their records. The results are in the order of the pages.
func Run(ctx context.Context, pages []Page, options Options) ([]PageResult, diag.List) {
	r, problems := newRun(options)
	defer r.close()
	sheets := make([]*sheet, len(pages))
	for i, page := range pages {
		sheets[i] = &sheet{Page: page, run: r}
	}
	parallel.Each(sheets, sideBySide, (*sheet).plan)
	if r.Mode != Read {
		problems.Add(r.choose(sheets)...)
	}
	if gather(problems, sheets).Status() == 0 {
		if r.Mode != Read {
			problems.Add(r.send(ctx, sheets)...)
		}
		if !r.Unshown {
			parallel.Each(sheets, sideBySide, (*sheet).show)
		}
	}
	results := make([]PageResult, len(sheets))
	for i, s := range sheets {
		results[i] = s.result
	}
	return results, gather(problems, sheets)
}

func gather(problems diag.List, sheets []*sheet) diag.List {
	all := slices.Clone(problems)
	for _, s := range sheets {
		all.Add(s.problems...)
	}
	return all
}

// sideBySide is how many pages are in hand at once. Most of their time is spent waiting.
const sideBySide = 64
