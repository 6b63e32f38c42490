package measure

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sitegen/internal/diag"
	"sitegen/measure/curl"
	"sitegen/measure/jsontext"
)

// An expectation is a field, and what has to hold for one of its values.
type expectation struct {
	field
	test    string // "is", "contains", "matches", "exists" or "absent"
	want    string
	pattern *regexp.Regexp
}

var statusPattern = lazy(`^[1-5](\d\d|xx)$`)

func newExpectation(text string) (e expectation, err error) {
	if e.field, text, err = cutField(text, "status", "header", "json", "event", "body"); err != nil {
		return e, err
	}
	switch word, rest := cutWord(text); word {
	case "exists", "absent":
		if e.test = word; rest != "" {
			return e, diag.Wrong("", "nothing can follow %q", word)
		}
		return e, nil
	case "contains", "matches", "is":
		e.test, text = word, rest
	case "=", "==":
		e.test, text = "is", rest
	case "<", "<=", ">", ">=", "!=", "not", "contain", "includes", "match", "equals", "exist":
		return e, diag.Wrong("write a value, or contains, matches, exists or absent; put a value that starts so in quotes", "%q is not a test", word)
	default:
		e.test = "is"
	}
	switch e.want = unquote(text); {
	case text == "":
		return e, diag.Wrong("add a value, or contains, matches, exists or absent", "what is expected of the %s is missing", e.field)
	case e.test == "matches":
		e.pattern, err = newPattern(text)
	case e.kind == "status" && (e.test != "is" || !statusPattern().MatchString(e.want)):
		err = diag.Wrong("write it like 200 or 4xx", "%q is not a status", text)
	}
	return e, err
}

// cutField takes "header NAME", "json PATH" or another of the kinds from the start of text.
func cutField(text string, kinds ...string) (f field, rest string, err error) {
	kind, rest := cutWord(text)
	if !slices.Contains(kinds, kind) {
		return f, "", diag.Wrong(diag.Suggest(kind, "choices", kinds), "a part of the answer must come first, not %q", kind)
	}
	name := ""
	if kind == "header" || kind == "json" {
		name, rest = cutWord(rest)
	}
	f, err = newField(kind, name)
	return f, rest, err
}

func cutWord(text string) (word, rest string) {
	return cutOutsideBrackets(strings.TrimSpace(text), " \t")
}

// cutOutsideBrackets cuts at the first separator that is not inside a JSON path's brackets.
func cutOutsideBrackets(text, separators string) (before, after string) {
	depth := 0
	for i, r := range text {
		switch {
		case r == '[':
			depth++
		case r == ']':
			depth--
		case depth <= 0 && strings.ContainsRune(separators, r):
			return text[:i], strings.TrimSpace(text[i+1:])
		}
	}
	return text, ""
}

func unquote(text string) string {
	switch {
	case len(text) > 1 && text[0] == '\'' && text[len(text)-1] == '\'':
		return text[1 : len(text)-1]
	case strings.HasPrefix(text, `"`):
		return jsontext.Plain(text)
	}
	return text
}

// keptGroup stands for PCRE's \K, which Go's patterns lack.
const keptGroup = "K"

func newPattern(text string) (*regexp.Regexp, error) {
	if len(text) > 1 && strings.ContainsAny(text[:1], `'"`) && text[len(text)-1] == text[0] && !strings.Contains(text[1:len(text)-1], text[:1]) {
		text = text[1 : len(text)-1]
	}
	pattern, err := regexp.Compile("(?m)" + strings.NewReplacer(`\\`, `\\`, `\K`, "(?P<"+keptGroup+">)").Replace(text))
	if err != nil {
		return nil, diag.Wrong("", "the pattern cannot be read: %s", strings.Replace(err.Error(), "(?m)", "", 1))
	}
	return pattern, nil
}

var variable = lazy(`\$(\w+|\{\w+\})`)

// withValues puts in the variables that have a value, and leaves any other $ as it is.
func withValues(text string, values curl.Values) string {
	return variable().ReplaceAllStringFunc(text, func(found string) string {
		if value, known := values[strings.Trim(found, "${}")]; known {
			return value
		}
		return found
	})
}

func (e expectation) holds(a *answer, values curl.Values) bool {
	got, want := e.all(a), withValues(values.Expand(e.want), values)
	if e.test == "exists" || e.test == "absent" {
		return (got != nil) == (e.test == "exists") && !e.unreadable(a)
	}
	if e.kind == "body" && got == nil {
		got = []string{""}
	}
	switch {
	case e.test == "matches":
		return slices.ContainsFunc(got, e.patternWith(values).MatchString)
	case e.test == "contains" && e.kind == "body":
		return strings.Contains(string(a.Body), want)
	case e.test == "contains":
		return slices.ContainsFunc(got, func(value string) bool { return strings.Contains(value, want) })
	case slices.Contains(got, want):
		return true
	case e.kind == "status":
		return strings.HasPrefix(got[0], strings.TrimRight(want, "x"))
	case e.kind == "header":
		return slices.Contains(a.Header.Values(e.name), want) || e.name == "content-type" && a.Header.MediaType() == want
	case e.kind == "json":
		got = jsontext.Select(a.json(), e.path) // with their quotes, since the string "1.1" is not 1.10
	}
	return slices.ContainsFunc(got, func(value string) bool { return sameJSON(value, want) })
}

// unreadable reports whether a JSON path meets a body that is not JSON, of which nothing can be told.
func (e expectation) unreadable(a *answer) bool {
	return e.kind == "json" && a.Body != "" && !json.Valid([]byte(a.json()))
}

// patternWith returns the pattern with the values in it as plain text.
func (e expectation) patternWith(values curl.Values) *regexp.Regexp {
	quoted := curl.Values{}
	for name, value := range values {
		quoted[name] = regexp.QuoteMeta(value)
	}
	pattern, _ := regexp.Compile(withValues(e.pattern.String(), quoted))
	return cmp.Or(pattern, e.pattern)
}

// sameJSON reports whether two texts are one JSON value, however it is spelled.
func sameJSON(a, b string) bool {
	x, validX := jsontext.Decode(a)
	y, validY := jsontext.Decode(b)
	return validX && validY && jsonDrift(nil, "", "$", x, y) == nil
}

// broken words the failure. The answer is one whose secrets are hidden.
func (e expectation) broken(a *answer) string {
	want := map[string]string{
		"is": "be " + e.want, "contains": "contain " + e.want, "matches": "match " + e.want, "exists": "exist", "absent": "be absent",
	}[e.test]
	got := "it is absent"
	if value := e.read(a); value != nil {
		got = "got " + shorten(*value, cellLength)
	} else if e.unreadable(a) {
		got = "the answer is not JSON"
	}
	if e.kind == "status" && e.test == "is" {
		return fmt.Sprintf("expected status %s, %s", e.want, got)
	}
	return fmt.Sprintf("expected %s to %s, %s", e.field, curl.Readable(want), got)
}
