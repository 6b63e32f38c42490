package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"sitegen/internal/diag"
)

// maxArgument is the most characters in a query or any other argument.
const maxArgument = 1000

// A tool is one thing that a program can ask of the site.
type tool struct {
	name, description string
	params            []param
	result            reflect.Type
	run               func(*library, arguments) (any, error)
}

func newTool[R any](name, description string, run func(*library, arguments) (R, error), params ...param) tool {
	return tool{name, description, params, reflect.TypeFor[R](), func(l *library, args arguments) (any, error) { return run(l, args) }}
}

// A param is text, unless it has a range.
type param struct {
	name, description string
	guess             string // another name, which models try
	required          bool
	numbers           *numberRange
}

// A number above most counts as most.
type numberRange struct{ least, usual, most int }

// arguments are those of any tool, checked. One that was not given is "" or its usual number.
type arguments struct {
	text    map[string]string
	numbers map[string]int
}

// A refusal is the caller's mistake. Any other error is the server's.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

func refuse(status int, format string, args ...any) error {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

// call checks the arguments and runs the tool.
func (t tool) call(l *library, given url.Values) (any, error) {
	for _, p := range t.params {
		if p.guess != "" && given.Has(p.guess) && !given.Has(p.name) {
			given[p.name] = given[p.guess]
			delete(given, p.guess)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.ContainsFunc(t.params, func(p param) bool { return p.name == name }) {
			return nil, refuse(http.StatusBadRequest, "%s has no argument %.100q.", t.name, name)
		}
	}
	args := arguments{map[string]string{}, map[string]int{}}
	for _, p := range t.params {
		value := strings.TrimSpace(given.Get(p.name))
		switch {
		case value == "" && p.required:
			return nil, refuse(http.StatusBadRequest, "%s needs %s.", t.name, p.name)
		case utf8.RuneCountInString(value) > maxArgument:
			return nil, refuse(http.StatusBadRequest, "%s is over the limit of 1,000 characters.", p.name)
		case p.numbers == nil:
			args.text[p.name] = value
		case value == "":
			args.numbers[p.name] = p.numbers.usual
		default:
			n, err := strconv.Atoi(value)
			if err != nil || n < p.numbers.least {
				return nil, refuse(http.StatusBadRequest, "%s must be a whole number, at least %d.", p.name, p.numbers.least)
			}
			args.numbers[p.name] = min(n, p.numbers.most)
		}
	}
	return t.run(l, args)
}

// callJSON is call for a JSON object of arguments. A mistake in them comes with the usage.
func (t tool) callJSON(l *library, object json.RawMessage) (result any, err error) {
	given, err := jsonArguments(object)
	if err == nil {
		result, err = t.call(l, given)
	}
	if statusOf(err) == http.StatusBadRequest {
		err = fmt.Errorf("%w Its arguments: %s", err, t.usage())
	}
	return result, err
}

func jsonArguments(object json.RawMessage) (url.Values, error) {
	var fields map[string]any
	if len(object) > 0 && json.Unmarshal(object, &fields) != nil {
		return nil, refuse(http.StatusBadRequest, "The arguments must be a JSON object.")
	}
	given := url.Values{}
	for name, value := range fields {
		switch value := value.(type) {
		case nil:
		case string:
			given.Set(name, value)
		case float64:
			given.Set(name, strconv.FormatFloat(value, 'f', -1, 64))
		default:
			return nil, refuse(http.StatusBadRequest, "%.100q must be text or a number.", name)
		}
	}
	return given, nil
}

func statusOf(err error) int {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused.status
	}
	return http.StatusInternalServerError
}

func (t tool) usage() string {
	parts := make([]string, len(t.params))
	for i, p := range t.params {
		if parts[i] = p.name + ": " + p.description; p.required {
			parts[i] = p.name + " (required): " + p.description
		}
	}
	return strings.Join(parts, " ")
}

func (t tool) inputSchema() *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, p := range t.params {
		property := &jsonschema.Schema{Type: "string", Description: p.description, MaxLength: new(maxArgument)}
		if r := p.numbers; r != nil {
			property = &jsonschema.Schema{Type: "integer", Description: p.description, Minimum: new(float64(r.least)), Default: []byte(strconv.Itoa(r.usual))}
		}
		if p.required {
			schema.Required = append(schema.Required, p.name)
		}
		schema.Properties[p.name], schema.PropertyOrder = property, append(schema.PropertyOrder, p.name)
	}
	return schema
}

func (l *library) findTool(name string) (tool, error) {
	var names []string
	for _, t := range l.tools {
		if t.name == name {
			return t, nil
		}
		names = append(names, t.name)
	}
	return tool{}, refuse(http.StatusNotFound, "There is no tool %.100q; %s", name,
		cmp.Or(diag.DidYouMean(name, names), "the tools are "+strings.Join(names, ", ")+"."))
}
