package markdown

import (
	"bytes"
	"sort"

	"sitegen/internal/diag"
)

// origins tells which file and line each part of a page with includes came from.
type origins struct {
	parts    []origin
	newlines []int // found when a position is first asked for
}

type origin struct {
	offset int
	diag.Pos
	fixed bool // the text was made for this one line
}

func (o *origins) pos(src []byte, offset int) diag.Pos {
	if o.newlines == nil {
		o.newlines = make([]int, 0, bytes.Count(src, []byte("\n")))
		end := 0
		for line := range bytes.Lines(src) {
			end += len(line)
			o.newlines = append(o.newlines, end-1)
		}
	}
	part := o.parts[max(0, sort.Search(len(o.parts), func(i int) bool { return o.parts[i].offset > offset })-1)]
	if !part.fixed {
		part.Line += sort.SearchInts(o.newlines, offset) - sort.SearchInts(o.newlines, part.offset)
	}
	return part.Pos
}
