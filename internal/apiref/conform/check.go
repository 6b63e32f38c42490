package conform

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"sitegen/internal/apiref/spec"
)

const maxDepartures = 10

// An Answer is what a service sent.
type Answer struct {
	Status  int
	Header  http.Header
	Body    []byte
	Partial bool // Body is not all of it
}

// Check returns the ways in which an answer departs from its operation. None quotes a value of the body.
func (c *Checker) Check(op *spec.Operation, answer Answer) (departures []string) {
	response, listed := responseFor(op, answer.Status)
	if response == nil {
		if listed == nil {
			return nil
		}
		return []string{fmt.Sprintf("status %d is not in the spec, which has %s", answer.Status, strings.Join(listed, ", "))}
	}
	for _, e := range response.Get("headers").All() {
		if e.Value.Get("required").True() && answer.Header.Values(e.Key) == nil {
			departures = append(departures, "the required header "+e.Key+" is missing")
		}
	}
	content, sent := response.Get("content"), spec.Essence(answer.Header.Get("Content-Type"))
	bodiless := op.Method == http.MethodHead || answer.Status == http.StatusNoContent || answer.Status == http.StatusNotModified
	if len(content.All()) == 0 || bodiless && (sent == "" || op.Method != http.MethodHead) {
		return departures
	}
	media, listed := mediaFor(content, sent)
	if media == nil {
		return append(departures, fmt.Sprintf("the media type is %s, and the spec has %s", cmp.Or(sent, "missing"), strings.Join(listed, ", ")))
	}
	if bodiless || answer.Partial || !spec.IsJSON(sent) {
		return departures
	}
	return append(departures, c.checkBody(media.Get("schema"), answer.Body)...)
}

// responseFor returns the response of a status, or else the statuses that there are.
func responseFor(op *spec.Operation, status int) (response *spec.Node, listed []string) {
	responses, code := op.Get("responses"), strconv.Itoa(status)
	for _, e := range responses.All() {
		if !strings.HasPrefix(e.Key, "x-") {
			listed = append(listed, e.Key)
		}
	}
	return cmp.Or(responses.Own(code), responses.Own(code[:1]+"XX"), responses.Own(code[:1]+"xx"), responses.Own("default")), listed
}

func mediaFor(content *spec.Node, sent string) (media *spec.Node, listed []string) {
	for _, e := range content.Entries {
		listed = append(listed, spec.Essence(e.Key))
	}
	family, _, _ := strings.Cut(sent, "/")
	_, suffix, _ := strings.Cut(sent, "+")
	for _, name := range []string{sent, family + "/*+" + suffix, family + "/*", "*/*"} {
		if i := slices.Index(listed, name); i >= 0 {
			return content.Entries[i].Value, listed
		}
	}
	return nil, listed
}

func (c *Checker) checkBody(schema *spec.Node, body []byte) (departures []string) {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(body))
	if err != nil {
		return []string{"the body is not JSON"}
	}
	if schema == nil {
		return nil
	}
	compiled, err := c.compile(schema)
	if err != nil {
		return []string{fmt.Sprintf("the schema at %s cannot be used: %v", schema.Pos, err)}
	}
	failure, _ := compiled.Validate(value).(*jsonschema.ValidationError) //nolint:errorlint // it is never wrapped
	seen := map[string]bool{}
	for _, leaf := range leaves(failure) {
		// A fault in every item of a list is one fault.
		if what := describe(leaf); !seen[leaf.SchemaURL+what] {
			seen[leaf.SchemaURL+what] = true
			departures = append(departures, "in the body, "+jsonPath(leaf.InstanceLocation)+": "+what)
		}
	}
	slices.Sort(departures)
	if departures = slices.Compact(departures); len(departures) > maxDepartures {
		departures = append(departures[:maxDepartures], fmt.Sprintf("and %d more in the body", len(departures)-maxDepartures))
	}
	return departures
}

// leaves returns the errors that explain a failure. Of a choice, they are those of the variant that was meant.
func leaves(failure *jsonschema.ValidationError) (found []*jsonschema.ValidationError) {
	if failure == nil {
		return nil
	}
	switch failure.ErrorKind.(type) {
	case *kind.RefCycle: // a subtype that inherits from the choice that it is in
		return nil
	case *kind.OneOf, *kind.AnyOf:
		matched := false
		for _, cause := range failure.Causes {
			errors := leaves(cause)
			if !slices.ContainsFunc(errors, func(e *jsonschema.ValidationError) bool { return rulesOut(e, len(failure.InstanceLocation)) }) &&
				(!matched || len(errors) < len(found)) {
				found, matched = errors, true
			}
		}
		if matched {
			return found
		}
	default:
		for _, cause := range failure.Causes {
			found = append(found, leaves(cause)...)
		}
		if len(failure.Causes) > 0 {
			return found
		}
	}
	return []*jsonschema.ValidationError{failure}
}

// rulesOut reports whether an error shows that a value at some depth is not meant as a variant at all.
func rulesOut(e *jsonschema.ValidationError, depth int) bool {
	switch k := e.ErrorKind.(type) {
	case *kind.Type:
		return len(e.InstanceLocation) == depth
	case *kind.Const:
		return len(e.InstanceLocation) <= depth+1
	case *kind.Enum:
		return len(e.InstanceLocation) <= depth+1 && len(k.Want) == 1
	}
	return false
}

func describe(e *jsonschema.ValidationError) string {
	switch k := e.ErrorKind.(type) {
	case *kind.Pattern:
		return "does not match " + k.Want
	case *kind.Format:
		return "not a valid " + k.Want
	case *kind.FalseSchema:
		return "must not be in a response"
	case *kind.AdditionalProperties:
		slices.Sort(k.Properties)
	case *kind.OneOf, *kind.AnyOf:
		if len(e.Causes) > 0 {
			return "fits none of the alternatives"
		}
		return "fits more than one alternative of a oneOf"
	}
	return e.ErrorKind.LocalizedString(message.NewPrinter(language.English))
}

func jsonPath(keys []string) string {
	var path strings.Builder
	path.WriteByte('$')
	for _, key := range keys {
		if _, err := strconv.Atoi(key); err == nil {
			path.WriteString("[" + key + "]")
		} else {
			path.WriteString("." + key)
		}
	}
	return path.String()
}
