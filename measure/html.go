package measure

import "html"

// HTML returns the measurement as an exchange: command, request, response and caption.
func (m Measurement) HTML() string {
	return `<figure class="measured"><figure class="code response"><pre tabindex="0"><code>` + html.EscapeString(m.Transcript.Response) + "</code></pre></figure></figure>\n"
}
