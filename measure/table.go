package measure

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"sitegen/internal/wire"
	"sitegen/measure/curl"
	"sitegen/measure/jsontext"
)

const (
	cellLength  = 100
	maxHeaders  = 5 // of a request, in its cell
	notMeasured = "not measured"
)

// A view is a fence with what it shows. Both forms are written from its rows and its caption.
type view struct {
	sheet          *sheet
	fence          *fence
	displays       []*display
	columns        []field
	severalOrigins bool            // so each request names its own; else it is left to the caption
	severalBodies  map[string]bool // by title: only the body tells these requests apart
}

func newView(s *sheet, f *fence, displays []*display) view {
	v := view{sheet: s, fence: f, displays: displays, severalBodies: map[string]bool{}}
	v.columns = v.chooseColumns()
	origins, bodies := map[string]bool{}, map[string]string{}
	for _, d := range displays {
		if !d.dynamic() {
			origins[d.request.URL.Origin()] = true
		}
		if earlier, seen := bodies[d.title()+d.rpcMethod()]; seen && earlier != d.Request.Body {
			v.severalBodies[d.title()+d.rpcMethod()] = true
		}
		bodies[d.title()+d.rpcMethod()] = d.Request.Body
	}
	v.severalOrigins = len(origins) > 1
	return v
}

// A span is a piece of text in a cell or a caption.
type span struct {
	style style
	text  string
}

type style int

const (
	plain style = iota
	code
	detail // code, smaller
	aside  // text, smaller
	status
	day
	newLine
)

// A row is one command, at each turn of the loop that got the same answer.
type row []*display

func (v view) chooseColumns() []field {
	if v.fence.columns != nil {
		return v.fence.columns
	}
	columns := []field{{kind: "request"}, {kind: "status"}, {kind: "response"}}
	if v.displays[0].inspects {
		columns = []field{{kind: "endpoint"}, {kind: "transport"}, {kind: "revisions"}}
	}
	if slices.ContainsFunc(v.displays, func(d *display) bool { return d.note != "" }) {
		columns = append(columns, field{kind: "note"})
	}
	return columns
}

// label returns a column's heading.
func label(column field) span {
	if column.name != "" {
		return span{code, column.name}
	}
	return span{plain, strings.ToUpper(column.kind[:1]) + column.kind[1:]}
}

func (v view) rows() (rows []row) {
	byCommand := slices.SortedStableFunc(slices.Values(v.displays), func(a, b *display) int { return a.row - b.row })
	first := 0 // of the rows of the command in hand
	for _, d := range byCommand {
		if len(rows) > 0 && rows[len(rows)-1][0].row != d.row {
			first = len(rows)
		}
		if i := slices.IndexFunc(rows[first:], func(r row) bool { return v.alike(r[0], d) }); i >= 0 {
			rows[first+i] = append(rows[first+i], d)
		} else {
			rows = append(rows, row{d})
		}
	}
	return rows
}

// alike reports whether one row is true of both: in its cells, and in the rest of the body.
func (v view) alike(a, b *display) bool {
	return a.Stale == b.Stale && bodyDrift(&a.answer, &b.answer) == nil && !slices.ContainsFunc(v.columns, func(column field) bool {
		return column.kind != "request" && column.kind != "endpoint" && !slices.Equal(v.cell(row{a}, column), v.cell(row{b}, column))
	})
}

func (v view) cell(r row, column field) []span {
	d := r[0]
	switch {
	case column.kind == "request" || column.kind == "endpoint":
		return v.requestCell(r)
	case column.kind == "note":
		return noteSpans(d.note)
	case d.entry == nil && (column.kind == "status" || column.kind == "transport"):
		return []span{{plain, notMeasured}}
	case d.entry == nil:
		return nil
	}
	switch column.kind {
	case "status":
		return lines(d.statusSpans())
	case "response":
		return lines(d.headerSpans(), d.bodySpans())
	case "body":
		return lines(d.bodySpans())
	case "transport", "revisions":
		return d.inspectionSpans(column.kind)
	}
	value := d.entry.value(d.probe, column)
	switch {
	case value == nil:
		return []span{{aside, "absent"}}
	case column.name == "":
		return []span{{plain, *value}}
	}
	return []span{{code, shorten(v.sheet.withSite(d.probe, *value), cellLength)}}
}

// lines puts each span on a line of its own.
func lines(groups ...[]span) (all []span) {
	for i, s := range slices.Concat(groups...) {
		if i > 0 {
			all = append(all, span{style: newLine})
		}
		all = append(all, s)
	}
	return all
}

// noteSpans reads the backticks of a note as code, and all else as text.
func noteSpans(note string) (spans []span) {
	if strings.Count(note, "`")%2 == 1 {
		return []span{{plain, note}}
	}
	for i, text := range strings.Split(note, "`") {
		spans = append(spans, span{[]style{plain, code}[i%2], text})
	}
	return spans
}

func (v view) requestCell(r row) []span {
	var titles, details []span
	add := func(to *[]span, s span) {
		if s.text != "" && !slices.Contains(*to, s) {
			*to = append(*to, s)
		}
	}
	for _, d := range r {
		switch {
		case d.inspects:
			add(&titles, span{code, d.Request.URL})
		case v.severalOrigins && !d.dynamic():
			add(&titles, span{code, shorten(d.Request.Method+" "+d.Request.URL, 2*cellLength)})
		case d.onSite:
			add(&titles, span{code, shorten(strings.Replace(d.title(), " ", " "+subPath(v.sheet.Site.Shown), 1), 2*cellLength)})
		default:
			add(&titles, span{code, shorten(d.title(), 2*cellLength)})
		}
		add(&details, span{detail, shorten(d.rpcMethod(), cellLength)})
		if v.severalBodies[d.title()+d.rpcMethod()] && d.Request.Body != "" {
			add(&details, span{detail, d.requestSummary()})
		}
		for _, line := range d.request.Typed() {
			if name, value := wire.Split(curl.MaskHeader(line)); d.request.Header.Has(name) {
				add(&details, span{detail, shorten(v.sheet.withSite(d.probe, curl.Readable(name+": "+value)), cellLength)})
			} else {
				add(&details, span{aside, "no " + name + " header"})
			}
		}
	}
	if len(details) > maxHeaders+1 { // as from a browser's "Copy as cURL"
		details = append(details[:maxHeaders], span{aside, fmt.Sprintf("and %d more headers", len(details)-maxHeaders)})
	}
	return lines(titles, details)
}

// requestSummary returns the start of a request's body, or of the parameters of a JSON-RPC call.
func (d *display) requestSummary() string {
	var call struct{ Params json.RawMessage }
	if d.rpcMethod() != "" && json.Unmarshal([]byte(d.Request.Body), &call) == nil {
		return shorten(jsontext.Compact(string(call.Params)), cellLength)
	}
	return shorten(jsontext.Compact(d.Request.Body), cellLength)
}

func (d *display) statusSpans() []span {
	spans := []span{{status, strings.TrimSpace(fmt.Sprint(d.answer.Status, " ", http.StatusText(d.answer.Status)))}}
	if redirects := d.answer.Redirects; redirects != nil {
		spans = append(spans, span{detail, "after " + shorten(strings.Join(redirects, ", "), cellLength)})
	}
	if d.Stale {
		spans = append(spans, span{aside, "stale"})
	}
	return spans
}

func (d *display) headerSpans() (spans []span) {
	if mediaType := d.answer.Header.MediaType(); mediaType != "" {
		spans = append(spans, span{code, shorten(mediaType, cellLength)})
	}
	for _, name := range explaining {
		if d.answer.Header.Has(name) {
			spans = append(spans, span{code, shorten(name+": "+d.answer.Header.Get(name), cellLength)})
		}
	}
	return spans
}

// bodySpans returns the start of a body, or of each of the first lines of a stream.
func (d *display) bodySpans() (spans []span) {
	texts := []string{jsontext.Compact(string(d.answer.Body))}
	if d.answer.isStream() {
		texts = strings.FieldsFunc(string(d.answer.Body), func(r rune) bool { return r == '\n' })
		texts = slices.DeleteFunc(texts, func(line string) bool { return strings.HasPrefix(line, "id:") || strings.TrimSpace(line) == "data:" })
		if len(texts) > 3 {
			texts = append(texts[:2], texts[2]+" …")
		}
	}
	for _, text := range texts {
		if text = shorten(text, cellLength); text != "" {
			spans = append(spans, span{detail, text})
		}
	}
	if d.answer.Remark != "" {
		spans = append(spans, span{aside, d.answer.Remark})
	}
	return spans
}

func (d *display) inspectionSpans(kind string) []span {
	var found Inspection
	_ = json.Unmarshal([]byte(d.answer.Body), &found) // what cannot be read is shown as empty
	if kind == "revisions" {
		return []span{{plain, shorten(strings.Join(found.Versions, ", "), cellLength)}}
	}
	spans := []span{{code, found.Transport}}
	if found.PostOnly {
		spans = append(spans, span{aside, "POST only"})
	}
	if found.Sessions {
		spans = append(spans, span{aside, "with sessions"})
	}
	return lines(spans)
}

// commands returns the fence's commands, ready to paste.
func (v view) commands() string {
	var all []string
	for i, d := range v.displays {
		if i == 0 || !d.inspects || d.Command != v.displays[i-1].Command {
			all = append(all, d.Command)
		}
	}
	return strings.Join(all, "\n")
}
