package measure

import (
	"slices"
	"strings"
)

// An event is a block of a stream that has data. Comments and empty data are no events.
type event struct{ name, data string }

// blocks splits a stream with LF line ends after each blank line. The rest is not yet ended.
func blocks(stream string) (ended []string, rest string) {
	all := strings.SplitAfter(stream, "\n\n")
	return all[:len(all)-1], all[len(all)-1]
}

func parseBlock(block string) (e event) {
	var data []string
	for line := range strings.SplitSeq(strings.TrimPrefix(block, "\uFEFF"), "\n") {
		switch name, value, _ := strings.Cut(line, ":"); name {
		case "event":
			e.name = strings.TrimPrefix(value, " ")
		case "data":
			data = append(data, strings.TrimPrefix(value, " "))
		}
	}
	e.data = strings.Join(data, "\n")
	return e
}

func (a *answer) events() (events []event) {
	if !a.isStream() {
		return nil
	}
	ended, _ := blocks(string(a.Body))
	for _, block := range ended {
		if e := parseBlock(block); e.data != "" {
			events = append(events, e)
		}
	}
	return events
}

// changeData returns the stream with the data of each event changed.
func changeData(stream string, change func(string) string) string {
	ended, rest := blocks(stream)
	var out strings.Builder
	for _, block := range append(ended, rest) {
		data := parseBlock(block).data
		changed := change(data)
		for line := range strings.Lines(block) {
			switch {
			case changed == data || !strings.HasPrefix(line, "data:"):
				out.WriteString(line)
			case changed != "":
				out.WriteString("data: " + strings.ReplaceAll(changed, "\n", "\ndata: ") + "\n")
				changed = ""
			}
		}
	}
	return out.String()
}

// heldBlocks is how much of an endless stream is kept. How much arrives in time is chance.
const heldBlocks = 3

// opening returns the start of an endless stream, with repeats, such as heartbeats, left out.
func opening(stream string) string {
	ended, rest := blocks(stream)
	if len(ended) == 0 {
		ended = strings.SplitAfter(rest, "\n")
	}
	var kept []string
	for _, block := range ended {
		if len(kept) < heldBlocks && !slices.Contains(kept, block) {
			kept = append(kept, block)
		}
	}
	return strings.Join(kept, "")
}

// A streamBuffer gathers a stream with LF line ends, up to a number of events.
type streamBuffer struct {
	text       []byte
	blockStart int
	afterCR    bool
	left       int // the events still wanted; negative for all
}

// add takes more of the stream, and reports whether enough has come.
func (b *streamBuffer) add(data []byte) (enough bool) {
	for _, c := range data {
		skip := b.afterCR && c == '\n'
		if b.afterCR = c == '\r'; skip {
			continue
		} else if b.afterCR {
			c = '\n'
		}
		b.text = append(b.text, c)
		if block := b.text[b.blockStart:]; c == '\n' && len(block) > 1 && block[len(block)-2] == '\n' {
			if b.blockStart = len(b.text); b.left > 0 && parseBlock(string(block)).data != "" {
				if b.left--; b.left == 0 {
					return true
				}
			}
		}
	}
	return false
}
