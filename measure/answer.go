package measure

import (
	"encoding/json"
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/theory/jsonpath"
	"golang.org/x/text/encoding/htmlindex"

	"sitegen/internal/wire"
	"sitegen/measure/jsontext"
)

// An answer is what came back. In a record it is settled; in a reply it is whole.
type answer struct {
	Redirects []string    `json:"redirects,omitempty"` // those that -L followed, as "301 /new"
	Protocol  string      `json:"protocol,omitempty"`
	Status    int         `json:"status,omitempty"`
	Reason    string      `json:"reason,omitempty"`
	Header    wire.Header `json:"headers,omitempty"`
	Body      body        `json:"body,omitempty"`
	Remark    string      `json:"remark,omitempty"`
}

// Remarks on an answer.
const (
	heldOpen  = "held open"
	cut       = "cut at 64 kB"
	strayBody = "a body was sent after HEAD"
)

// A body is stored so that it reads well in a diff: as its lines, or, for JSON on one line, as JSON.
type body string

func (b body) MarshalJSON() ([]byte, error) {
	if _, laidOut := jsontext.Indent(string(b)); laidOut && jsontext.Compact(string(b)) == string(b) {
		return []byte(`{"json":` + b + `}`), nil
	}
	return []byte(jsontext.Encode(strings.Split(string(b), "\n"))), nil
}

func (b *body) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) == nil {
		*b = body(strings.Join(lines, "\n"))
		return nil
	}
	var wrapped struct{ JSON json.RawMessage }
	err := json.Unmarshal(data, &wrapped)
	*b = body(jsontext.Compact(string(wrapped.JSON)))
	return err
}

func (a *answer) isStream() bool { return a.Header.MediaType() == "text/event-stream" }

// json returns what a JSON path reads: the body, or a stream's first data.
func (a *answer) json() string {
	if events := a.events(); events != nil {
		return events[0].data
	}
	return strings.TrimPrefix(string(a.Body), "\uFEFF")
}

// changeJSON changes each JSON text of the body: the whole, a stream's data, or else the lines, as of NDJSON.
func (a *answer) changeJSON(change func(string) string) {
	if a.isStream() {
		a.Body = body(changeData(string(a.Body), change))
	} else if text := a.json(); json.Valid([]byte(text)) {
		a.Body = body(change(text))
	} else {
		a.Body = body(strings.Join(changeAll(strings.Split(text, "\n"), change), "\n"))
	}
}

func (a *answer) replaceJSON(with string, paths []*jsonpath.Path) {
	if paths != nil {
		a.changeJSON(func(text string) string { return jsontext.Replace(text, with, paths...) })
	}
}

// selectAll returns the values that replaceJSON would replace.
func (a answer) selectAll(path *jsonpath.Path) (values []string) {
	a.changeJSON(func(text string) string {
		values = append(values, jsontext.Select(text, path)...)
		return text
	})
	return values
}

// rewrite returns the answer with each of its texts changed.
func (a answer) rewrite(change func(string) string) answer {
	header := make(wire.Header, len(a.Header))
	for i, line := range a.Header {
		name, value, _ := strings.Cut(line, ":")
		if header[i] = name + ":" + change(value); len(name) > 16 {
			header[i] = change(name) + header[i][len(name):] // a service may echo a value in a name too
		}
	}
	a.Header, a.Redirects = header, changeAll(a.Redirects, change)
	a.Reason, a.Body = change(a.Reason), body(change(string(a.Body)))
	return a
}

func changeAll(texts []string, change func(string) string) (changed []string) {
	for _, text := range texts {
		changed = append(changed, change(text))
	}
	return changed
}

// isBinary reports whether a body is not text. Text with a few bad bytes is still text.
func (a *answer) isBinary() bool {
	if strings.Contains(string(a.Body), "\x00") {
		return true
	}
	return !a.isTextual() && !utf8.ValidString(string(a.Body))
}

func (a *answer) isTextual() bool {
	mediaType := a.Header.MediaType()
	return strings.HasPrefix(mediaType, "text/") || strings.HasSuffix(mediaType, "json") || strings.HasSuffix(mediaType, "xml")
}

// toUTF8 reads a text in the charset that it declares. A stream is UTF-8 whatever it declares.
func (a *answer) toUTF8() {
	_, parameters, _ := mime.ParseMediaType(a.Header.Get("content-type"))
	if charset, err := htmlindex.Get(parameters["charset"]); err == nil && a.isTextual() && !a.isStream() {
		text, _ := charset.NewDecoder().String(string(a.Body)) // what it cannot read becomes U+FFFD
		a.Body = body(text)
	}
}

// isOutage reports whether an answer says that the service could not be asked.
func (a *answer) isOutage() bool {
	challenged := a.Header.Has("cf-mitigated") || a.Header.Has("x-amzn-waf-action") || a.Header.Has("x-vercel-mitigated")
	if a.Status == http.StatusForbidden && a.Header.MediaType() == "text/html" {
		for _, sign := range []string{"/cdn-cgi/challenge-platform/", "<title>Just a moment", "Attention Required! | Cloudflare", "captcha-delivery.com", "px-captcha", "_Incapsula_Resource"} {
			challenged = challenged || strings.Contains(string(a.Body), sign)
		}
	}
	return challenged || a.Status == http.StatusTooManyRequests || a.Status >= 500
}
