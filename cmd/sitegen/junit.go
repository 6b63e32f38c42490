package main

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sitegen/internal/diag"
	"sitegen/measure"
)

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
