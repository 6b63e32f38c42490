package measure

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/theory/jsonpath"

	"sitegen/internal/diag"
	"sitegen/measure/curl"
)

// directives are what the comments of a command ask for.
type directives struct {
	name, note     string // name is the id that the author gave
	expects        []expectation
	varies, secret masks
	events         int
	wait           time.Duration
	mirrors        string
	allowWorks     bool
	rules, checks  []string // the lines that shape a record, and those that its answer has passed
}

// masks are the parts of an answer that are not to be shown as they are.
type masks struct {
	headers  []string
	paths    []*jsonpath.Path
	patterns []*regexp.Regexp
}

func (m masks) touchBody() bool { return m.paths != nil || m.patterns != nil }

var (
	idPattern      = lazy(`^[\pL\pN_-]+$`)
	trailingStatus = lazy(`^(?:(?:=>|->|→)\s*)?([1-5]\d\d)(?:$|[\s,:;]|\.\s|\.$)`)
)

// readDirectives reads the comments of a statement, and reports the lines that it cannot.
func (s *sheet) readDirectives(f *fence, statement *curl.Statement, constants curl.Values) (d directives) {
	noteEnd := 0
	for _, comment := range slices.Concat(statement.Above, statement.Trailing) {
		text, isDirective := strings.CutPrefix(comment.Text, ":")
		switch status := trailingStatus().FindStringSubmatch(text); {
		case isDirective:
			if err := d.add(withValues(text, constants)); err != nil {
				s.report(f.at(comment.Line), err)
			}
		case comment.Line >= statement.Line:
			if status != nil {
				_ = d.add("expect status " + status[1])
			}
			continue
		case comment.Line > noteEnd+1:
			d.note = text
		default:
			d.note = strings.TrimSpace(d.note + " " + text)
		}
		noteEnd = comment.Line
	}
	// A comment that a blank line parts from the command is about something else.
	if noteEnd < statement.Line-1 && !slices.ContainsFunc(statement.Above, isDirective) {
		d.note = ""
	}
	return d
}

func isDirective(comment curl.Comment) bool { return strings.HasPrefix(comment.Text, ":") }

func (d *directives) add(line string) (err error) {
	verb, rest := cutWord(line)
	switch verb {
	case "varies", "secret", "events":
		d.rules = append(d.rules, verb+" "+rest)
	case "expect", "mirrors", "allow":
		d.checks = append(d.checks, verb+" "+rest)
	}
	switch verb {
	case "id":
		if !idPattern().MatchString(rest) || d.name != "" {
			return diag.Wrong("", "a command takes one id, of letters, digits, - and _")
		}
		d.name = rest
	case "expect":
		var e expectation
		if e, err = newExpectation(rest); err == nil {
			d.expects = append(d.expects, e)
		}
	case "varies":
		return d.varies.add(rest, "header", "json", "body")
	case "secret":
		return d.secret.add(rest, "header", "json")
	case "events":
		if d.events, err = strconv.Atoi(rest); err != nil || d.events < 1 {
			return diag.Wrong("", "events takes a number from 1 up, not %q", rest)
		}
	case "wait":
		if d.wait, err = time.ParseDuration(rest); err != nil || d.wait <= 0 {
			return diag.Wrong("write it like 30s or 2m", "%q is not a duration", rest)
		}
	case "mirrors":
		if d.mirrors = rest; rest == "" {
			return diag.Wrong("", "mirrors takes the id of a GET")
		}
	case "allow":
		if d.allowWorks = true; rest != "works" {
			return diag.Wrong("", `the directive is "allow works"`)
		}
	case "for": // it belongs to the fence
	default:
		known := []string{"id", "expect", "varies", "secret", "events", "wait", "mirrors", "allow", "for"}
		return diag.Wrong(diag.Suggest(verb, "choices", known), "unknown directive %q", verb)
	}
	return err
}

func (m *masks) add(text string, kinds ...string) error {
	f, rest, err := cutField(text, kinds...)
	switch {
	case err != nil:
		return err
	case f.kind == "body" && rest == "":
		return diag.Wrong("for all of it, write (?s).+", "varies body takes a pattern")
	case f.kind == "body":
		pattern, err := newPattern(rest)
		m.patterns = append(m.patterns, pattern)
		return err
	case rest != "":
		return diag.Wrong("give each a line of its own", "%q follows %s", rest, f)
	case f.kind == "header":
		m.headers = append(m.headers, f.name)
	default:
		m.paths = append(m.paths, f.path)
	}
	return nil
}

func (d *directives) marksSecret() bool { return d.secret.headers != nil || d.secret.paths != nil }

// expectsStatus reports whether the author has said that the answer has this status.
func (d *directives) expectsStatus(a *answer) bool {
	return slices.ContainsFunc(d.expects, func(e expectation) bool { return e.kind == "status" && e.test != "exists" && e.holds(a, nil) })
}
