package measure

import (
	"bytes"
	"encoding/json"
	"html"
	"strings"
	"testing"

	"sitegen/internal/diag"
	"sitegen/internal/source"
	"sitegen/internal/wire"
)

// FuzzFence takes a fence's options, directives and commands through every step but sending.
func FuzzFence(f *testing.F) {
	const get, object = "curl $SITE/a", `{"a":[{"b":1}],"c":"<script>"}`
	for _, directive := range []string{
		"expect status 4xx", "expect header allow contains 'GET'", `expect json $.a[?@.b == 1].b matches ^\d+`, "expect event absent",
		`expect body "x"`, "varies json .a[*]", `varies body b":\K\d+`, "varies header date", "secret json $..c", "events 1",
		"wait 1s\n#: expect body exists", `for P in /a "b c" $SITE`, "allow works",
	} {
		f.Add("", "# A `note`.\n#: id x\n#: "+directive+"\n"+get+" # 200", "x.json.a[0].b", object)
	}
	f.Add("columns=request,header:allow,json:$.a[0,1],history", "#: id x\n"+get+"\n#: mirrors x\ncurl -I $SITE/a | head -2", "x.since", "a\nb")
	f.Add("view=body", "A=1\n#: id x\nB=$("+get+" | jq -r .c)\ncurl -c j $SITE$B -d @- <<E\n$A\nE\ncurl -b j $SITE", "x.body", object)
	f.Add("view=exchange", "#: id x\nsitegen inspect mcp $SITE/mcp", "x.status", object)
	tree, err := source.Open(f.TempDir())
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, options, text, value, content string) {
		r, _ := newRun(Options{Tree: tree, Memory: &Memory{}, Highlight: func(out *bytes.Buffer, _, code string) { out.WriteString(html.EscapeString(code)) }})
		r.siteURL = "http://site.localhost"
		start := diag.Pos{File: "a.md", Line: 1}
		s := &sheet{run: r, Page: Page{File: start.File, Record: "a.json", Fences: []Fence{{start, options, text}}, Values: []Value{{start, value}}}}
		s.plan()
		for _, problem := range s.problems {
			if problem.Msg == "" || problem.File != start.File || problem.Line < 1 || problem.Line > 2+strings.Count(text, "\n") {
				t.Fatalf("a problem is not at a line of the fence: %+v", problem)
			}
		}
		if s.problems != nil {
			return
		}
		for _, p := range s.probes {
			s.answered[p.key] = settledAndStored(t, newSession(s), p, content)
		}
		s.show()
		if page := s.result.Shown.HTML[0]; strings.Contains(page, "<script") || strings.Contains(page, "figure class=\"measured missing") {
			t.Errorf("the page is not inert, or lacks an answer:\n%s", page)
		}
	})
}

// settledAndStored returns a probe's entry as it is read back from a record, which must be no drift.
func settledAndStored(t *testing.T, s *session, p *probe, content string) (stored *entry) {
	r := &reply{hop: p.request, answer: answer{Protocol: "HTTP/1.1", Status: 200, Header: wire.Header{"Allow: GET"}, Body: body(content)}}
	s.satisfies(p, r)
	safe, _ := s.hide(p, r)
	settled := s.settle(p, r, safe)
	text, err := json.Marshal(settled)
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	if err != nil || drift(p, settled, stored) != nil {
		t.Fatalf("the entry does not survive its record: %s, %v", text, err)
	}
	return stored
}

func FuzzRemedies(f *testing.F) {
	f.Add(`<a x="1" y="2">`, `<a x="3" y="4">`)
	f.Add("Mon, 04 Jan: é", "Tue, 05 Jan: è")
	f.Fuzz(func(t *testing.T, a, b string) {
		for _, remedy := range remediesFor(strings.ToValidUTF8(a, ""), strings.ToValidUTF8(b, "")) {
			if err := new(directives).add(remedy); err != nil {
				t.Errorf("the hint %q cannot be typed in: %v", remedy, err)
			}
		}
	})
}
