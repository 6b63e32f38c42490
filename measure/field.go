package measure

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/theory/jsonpath"
	"golang.org/x/net/http/httpguts"

	"sitegen/internal/diag"
	"sitegen/measure/jsontext"
)

// A field is a part of an answer, as an expectation, a column or a {{measure}} names it.
type field struct {
	kind string // "status", "header", "json", "event" or "body"
	name string // a header's, in lower case, or a JSONPath
	path *jsonpath.Path
}

func newField(kind, name string) (f field, err error) {
	f = field{kind: kind, name: name}
	switch kind {
	case "header":
		if f.name = strings.ToLower(strings.TrimSuffix(name, ":")); !httpguts.ValidHeaderFieldName(f.name) {
			return f, diag.Wrong("", "%q is not a header's name", name)
		}
	case "json":
		// Beside a JSONPath, jq's .a[0] and a bare a.b are read as they are meant.
		if name != "" && name[0] != '$' {
			f.name = strings.TrimSuffix(strings.Replace("$."+strings.TrimPrefix(name, "."), "$.[", "$[", 1), ".")
		}
		if f.path, err = jsonpath.Parse(f.name); err != nil {
			return f, diag.Wrong("write it like $.items[0].name, $..id or $['a-b']", "%q is not a JSON path", name)
		}
	}
	return f, nil
}

func (f field) String() string { return strings.TrimSpace(f.kind + " " + f.name) }

// all returns each value that the field has in an answer.
func (f field) all(a *answer) (values []string) {
	switch f.kind {
	case "status":
		return []string{strconv.Itoa(a.Status)}
	case "header":
		if a.Header.Has(f.name) {
			return []string{a.Header.Get(f.name)}
		}
	case "json":
		for _, value := range jsontext.Select(a.json(), f.path) {
			values = append(values, jsontext.Plain(value))
		}
	case "event":
		for _, e := range a.events() {
			values = append(values, cmp.Or(e.name, "message"))
		}
	case "body":
		if a.Body != "" {
			return []string{strings.TrimRight(string(a.Body), "\r\n")}
		}
	}
	return values
}

// read returns the field's values as one text, or nil if it has none.
func (f field) read(a *answer) *string {
	if values := f.all(a); values != nil {
		return new(strings.Join(values, ", "))
	}
	return nil
}
