package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sitegen/internal/build"
	"sitegen/internal/diag"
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
