package measure

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sitegen/internal/diag"
	"sitegen/internal/wire"
	"sitegen/measure/curl"
	"sitegen/measure/jsontext"
)

// A display is a probe with the entry that its page shows.
type display struct {
	*probe
	Measurement
	entry  *entry // nil if there is none
	answer answer // the entry's, with the site's address for $SITE
	parts  []part // of its exchange
}

// current returns the entry that stands for a probe, or nil.
func (s *sheet) current(p *probe) *entry {
	if e := cmp.Or(s.answered[p.key], s.stored[p.key]); e.serves(p) {
		return e
	}
	return nil
}

// show renders the page's fences and values from its entries.
func (s *sheet) show() {
	shown := &s.result.Shown
	for _, f := range s.fences {
		displays := make([]*display, len(f.probes))
		for i, p := range f.probes {
			displays[i] = s.display(p)
			if f.view != "none" && displays[i].entry != nil {
				shown.Measurements = append(shown.Measurements, displays[i].Measurement)
				s.addChanges(displays[i])
			}
		}
		v := newView(s, f, displays)
		shown.HTML, shown.Markdown = append(shown.HTML, v.html()), append(shown.Markdown, v.markdown())
	}
	for _, v := range s.values {
		text := notMeasured
		if e := s.current(v.probe); e != nil {
			if value := e.value(v.probe, v.field); value != nil {
				text = shorten(s.withSite(v.probe, *value), maxKept)
			} else {
				s.problems.Add(v.absent())
			}
		}
		shown.Values = append(shown.Values, text)
	}
}

func (s *sheet) display(p *probe) *display {
	withSite := func(text string) string { return s.withSite(p, text) }
	d := &display{probe: p, entry: s.current(p)}
	d.Measurement = Measurement{ID: p.id, Note: p.note, Command: withSite(p.command.Shown)}
	d.Request = Request{Method: p.request.Method, URL: withSite(p.address()), Headers: map[string]string{}}
	t := s.trials[p]
	if d.entry == nil {
		if (t == nil || t.problems == nil) && !s.Preview {
			s.problems.Add(s.unrecorded(p))
		}
		return d
	}
	d.answer = d.entry.Answer.rewrite(withSite)
	d.Since, d.Stale = d.entry.Since, t != nil && s.answered[p.key] == nil && p.chosen
	d.Response = Response{Status: d.answer.Status, Headers: d.answer.Header.Map(), Body: string(d.answer.Body), Remark: d.answer.Remark}
	caption := Caption{Local: p.onSite, Elsewhere: d.entry.Elsewhere, Stale: d.Stale, Changed: d.Since}
	if t != nil && t.entry != nil {
		caption.Elsewhere = caption.Elsewhere || t.entry.Elsewhere
	}
	if !p.onSite && !p.dynamic() {
		caption.Origins = []string{p.request.URL.Origin()}
	}
	if s.Dated && !d.Stale {
		caption.Checked = s.today
	}
	d.parts = []part{{"command", "sh", d.Command}}
	if !p.inspects {
		d.parts = append(d.parts, part{"request", "http", s.requestText(d)})
	}
	d.parts = append(d.parts, d.responsePart())
	d.Transcript = Transcript{s.figures(d.parts), fences(d.parts), caption}
	return d
}

// A part is one block of code in an exchange.
type part struct{ class, lang, text string }

// requestText returns the request as it is sent, with nothing secret in it, and fills in the measurement's.
func (s *sheet) requestText(d *display) string {
	request := d.request
	if s.Site.Shown != "" && d.usesSite {
		if own, err := d.command.Request(curl.Values{siteVariable: s.Site.Shown}); err == nil {
			request = own
		}
	}
	header := wire.Header(changeAll(request.Header, func(line string) string { return curl.Readable(curl.MaskHeader(line)) }))
	sent := answer{Body: body(curl.Readable(string(request.Body)))}
	if string(sent.Body) != string(request.Body) {
		header = mask(header, varies, "content-length")
	}
	if sent.isBinary() {
		sent.Body = "(binary)"
	} else if len(sent.Body) > maxKept {
		sent.Body = body(strings.ToValidUTF8(string(sent.Body[:maxKept]), "") + "\n(" + cut + ")")
	}
	d.Request.Headers, d.Request.Body = header.Map(), string(sent.Body)
	protocol := "HTTP/1.1"
	if d.answer.Protocol == "HTTP/2" {
		protocol = d.answer.Protocol
	}
	return message(curl.Readable(request.Method+" "+request.URL.Target)+" "+protocol, header, d.Request.Body)
}

func message(first string, header wire.Header, body string) string {
	return strings.TrimRight(visible(first+"\n"+strings.Join(append(slices.Clone(header), ""), "\n")+"\n"+body), "\n")
}

// bodyPart returns the body as people read it: JSON that came on one line is laid out.
func (d *display) bodyPart() part {
	text, lang := string(d.answer.Body), "text"
	for _, known := range []string{"html", "xml", "markdown", "yaml"} {
		if strings.HasSuffix(d.answer.Header.MediaType(), known) {
			lang = known
		}
	}
	if laidOut, isJSON := jsontext.Indent(text); isJSON {
		if lang = "json"; !strings.Contains(strings.TrimSpace(text), "\n") {
			text = laidOut
		}
	}
	if d.answer.Remark != "" {
		text = strings.TrimLeft(strings.TrimRight(text, "\n")+"\n("+d.answer.Remark+")", "\n")
	}
	return part{"response", lang, strings.TrimRight(visible(text), "\n")}
}

func (d *display) responsePart() part {
	if d.inspects {
		return d.bodyPart()
	}
	first := d.answer.statusLine()
	for _, redirect := range slices.Backward(d.answer.Redirects) {
		status, location, _ := strings.Cut(redirect, " ")
		first = d.answer.Protocol + " " + status + "\nlocation: " + location + "\n\n" + first
	}
	return part{"response", "http", message(first, d.answer.Header, d.bodyPart().text)}
}

func (s *sheet) addChanges(d *display) {
	for _, was := range d.entry.History {
		day, err := time.Parse(time.DateOnly, was.Until)
		if err != nil {
			s.problems.Add(diag.New(diag.Mistake, diag.Pos{File: s.Record}, "%q is not a day", was.Until))
		}
		s.result.Changes = append(s.result.Changes, Change{Day: day, Summary: d.title() + ": " + was.Changed})
	}
}
