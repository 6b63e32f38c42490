package main

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sitegen/internal/build"
	"sitegen/internal/diag"
	"sitegen/internal/mdtext"
	"sitegen/measure"
)

// finish prints a run's problems and what it measured, and returns its exit status.
func (m *measureFlags) finish(console *console, result *build.Result, problems diag.List) error {
	status := console.report(problems)
	if m.Mode == measure.Read {
		return status
	}
	measured := result.Measured
	measured.Outcomes = slices.Clone(measured.Outcomes)
	for i, outcome := range measured.Outcomes {
		measured.Outcomes[i].File = filepath.Join(console.dir, outcome.File)
	}
	problems = console.located(problems)
	var err error
	if m.json {
		for _, outcome := range measured.Outcomes {
			err = errors.Join(err, json.NewEncoder(os.Stdout).Encode(outcome))
		}
	} else if measured.Sent {
		m.printOutcomes(measured)
	}
	if m.junit != "" {
		err = errors.Join(err, writeJUnit(m.junit, measured.Outcomes, problems))
	}
	if os.Getenv("GITHUB_ACTIONS") == "true" {
		annotate(problems)
		err = errors.Join(err, appendStepSummary(os.Getenv("GITHUB_STEP_SUMMARY"), measured))
	}
	return cmp.Or(err, status)
}

func (m *measureFlags) printOutcomes(measured build.Measured) {
	for _, o := range measured.Outcomes {
		// Under --check a change is a problem, and has been printed as one.
		if o.Verdict == measure.Changed && !o.Fails {
			text := fmt.Sprintf("%s:%d: %s has changed\n\t%s", o.File, o.Line, o.Request, strings.Join(o.Details, "\n\t"))
			if o.Hint != "" {
				text += "\n\thint: " + o.Hint
			}
			fmt.Println(printable(text))
		}
	}
	if measured.Outcomes != nil || m.Mode != measure.InMemory {
		fmt.Println(tally(measured))
	}
	if measured.Operations > 0 {
		fmt.Printf("probes cover %d of %s\n", measured.Covered, count(measured.Operations, "operation"))
	}
}

// tally returns a line such as "measured 3 probes: 2 unchanged, 1 changed; 1 record written".
func tally(measured build.Measured) string {
	counts := map[measure.Verdict]int{}
	for _, outcome := range measured.Outcomes {
		counts[outcome.Verdict]++
	}
	line, separator := "measured "+count(len(measured.Outcomes), "probe"), ": "
	for _, verdict := range []measure.Verdict{measure.Unchanged, measure.New, measure.Changed, measure.Failed, measure.Down, measure.Skipped} {
		if counts[verdict] > 0 {
			line, separator = fmt.Sprintf("%s%s%d %s", line, separator, counts[verdict], verdict), ", "
		}
	}
	if measured.Written > 0 {
		line += "; " + count(measured.Written, "record") + " written"
	}
	if measured.Removed > 0 {
		line += "; " + count(measured.Removed, "record") + " removed"
	}
	return line
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	File    string       `xml:"file,attr,omitempty"`
	Line    int          `xml:"line,attr,omitempty"`
	Time    string       `xml:"time,attr,omitempty"`
	Failure *junitDetail `xml:"failure"`
	Error   *junitDetail `xml:"error"`
	Skipped *junitDetail `xml:"skipped"`
}

type junitDetail struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit writes a suite a page. Mistakes are a suite too, so that a run that sent nothing does not look green.
func writeJUnit(file string, outcomes []measure.Outcome, problems diag.List) error {
	var suites []junitSuite
	suite := func(name string) *junitSuite {
		if len(suites) == 0 || suites[len(suites)-1].Name != name {
			suites = append(suites, junitSuite{Name: name})
		}
		suites[len(suites)-1].Tests++
		return &suites[len(suites)-1]
	}
	for _, o := range outcomes {
		s, detail := suite(o.Page), &junitDetail{Message: string(o.Verdict), Text: strings.Join(o.Details, "\n")}
		c := junitCase{Name: o.ID + ": " + o.Request, Class: o.Page, File: o.File, Line: o.Line, Time: fmt.Sprintf("%.3f", o.Seconds)}
		switch {
		case o.Fails && o.Verdict == measure.Down:
			c.Error, s.Errors = detail, s.Errors+1
		case o.Fails:
			c.Failure, s.Failures = detail, s.Failures+1
		case o.Verdict == measure.Down || o.Verdict == measure.Skipped:
			c.Skipped, s.Skipped = detail, s.Skipped+1
		}
		s.Cases = append(s.Cases, c)
	}
	explained := slices.ContainsFunc(outcomes, func(o measure.Outcome) bool { return o.Fails })
	for _, p := range problems {
		if p.Kind > diag.Flaw && !explained {
			s := suite("sitegen")
			s.Errors++
			s.Cases = append(s.Cases, junitCase{Name: cmp.Or(p.String(), "run"), Class: s.Name, File: p.File, Line: p.Line, Error: &junitDetail{p.Msg, p.Hint}})
		}
	}
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name     `xml:"testsuites"`
		Suites  []junitSuite `xml:"testsuite"`
	}{Suites: suites}, "", "  ")
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755)); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(xml.Header+string(text)+"\n"), 0o644)
}

// annotate prints the workflow commands that put problems beside their lines in a pull request.
// They go to standard error, which GitHub reads too, so that --json stays JSON.
func annotate(problems diag.List) {
	escape := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	escapeProperty := strings.NewReplacer(":", "%3A", ",", "%2C").Replace
	for _, p := range problems {
		level, place := "error", ""
		if p.Kind <= diag.Flaw {
			level = "warning"
		}
		if absolute, err := filepath.Abs(p.File); p.File != "" && err == nil {
			if inside, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil {
				p.File = inside
			}
			place = fmt.Sprintf(" file=%s,line=%d", escapeProperty(escape(filepath.ToSlash(p.File))), max(p.Line, 1))
		}
		fmt.Fprintf(os.Stderr, "::%s%s::%s\n", level, place, escape(printable(strings.TrimSpace(p.Msg+"\n"+p.Hint))))
	}
}

func appendStepSummary(file string, measured build.Measured) error {
	if file == "" || !measured.Sent {
		return nil
	}
	var rows strings.Builder
	for _, o := range measured.Outcomes {
		if (o.Details != nil || o.Fails) && rows.Len() < 512<<10 { // GitHub drops a summary over 1 MB
			fmt.Fprintf(&rows, "| %s:%d | %s | %s | %s |\n", mdtext.Escape(o.File), o.Line, mdtext.CellCode(o.Request), o.Verdict, mdtext.CellCode(strings.Join(o.Details, "; ")))
		}
	}
	text := "### sitegen " + tally(measured) + "\n\n"
	if rows.Len() > 0 {
		text += "| Where | Request | Verdict | Details |\n| --- | --- | --- | --- |\n" + rows.String() + "\n"
	}
	summary, err := os.OpenFile(file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = summary.WriteString(text)
	return errors.Join(err, summary.Close())
}
