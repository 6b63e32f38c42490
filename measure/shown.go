// Package measure turns the curl commands of a page into records, and records into tables.
package measure

// Shown is what a page shows of its measurements.
type Shown struct {
	HTML, Markdown []string // a fence each
	Values         []string // a {{measure}} each, as plain text
	Measurements   []Measurement
}

// A Measurement is one exchange as the JSON twin gives it.
type Measurement struct {
	ID string `json:"id"`
}
