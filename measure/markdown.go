package measure

import "sitegen/internal/mdtext"

// Markdown is HTML for a twin.
func (m Measurement) Markdown() string {
	return mdtext.Fence("sh", m.Command) + "\n" + mdtext.Fence("http", m.Transcript.Response)
}
