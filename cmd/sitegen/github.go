package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sitegen/internal/build"
	"sitegen/internal/diag"
	"sitegen/internal/mdtext"
)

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
