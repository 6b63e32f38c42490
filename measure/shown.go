package measure

import (
	"net/http"
	"net/url"
)

// Shown is what a page shows of its measurements.
type Shown struct {
	HTML, Markdown []string // a fence each
	Values         []string // a {{measure}} each, as plain text
	Measurements   []Measurement
}

// A Measurement is one exchange as the JSON twin gives it: masked, and narrowed to what its page shows.
type Measurement struct {
	ID       string   `json:"id"` // its row on the page has the anchor "probe-" + ID
	Note     string   `json:"note"`
	Command  string   `json:"command"`
	Request  Request  `json:"request"`
	Response Response `json:"response"`
	Since    string   `json:"since"`           // the day its answer last changed
	Stale    bool     `json:"stale,omitempty"` // its target was down, so this is an earlier answer

	Transcript Transcript `json:"-"`
}

// A Request is what a probe sends, with $NAME for each secret or captured value.
type Request struct {
	Method  string            `json:"method"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"` // by lower-case name
	Body    string            `json:"body,omitempty"`
}

// A Response is what came back.
type Response struct {
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"` // by lower-case name; repeats are joined by ", "
	Body    string            `json:"body"`
	Remark  string            `json:"remark,omitempty"` // why Body is not all there was: cut, binary, held open
}

// A Transcript is an exchange as people read it, in both forms, and where and when it was measured.
type Transcript struct {
	html, markdown string
	Caption        Caption
}

// A Caption says against what some probes were measured, and when.
type Caption struct {
	Origins   []string
	Local     bool // some went to $SITE
	Elsewhere bool // some went to another deployment than the one named
	Stale     bool
	Changed   string // the last day an answer changed
	Checked   string // the day of this run, if it is to be shown
}

// An Exchange is a method and an address with their whole answer, unmasked, for a validator. It is never stored.
type Exchange struct {
	Method  string
	URL     *url.URL // the public address, wherever the request was sent
	Status  int
	Header  http.Header
	Body    []byte // without its content coding
	Partial bool   // Body is the start of a stream, or still compressed
}
