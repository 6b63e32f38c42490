package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"sitegen/internal/diag"
)

// maxFilledCells bounds the empty cells that GFM adds to short rows: a few kilobytes can ask for millions.
const maxFilledCells = 500_000

// tableGuard sees each paragraph before goldmark makes a table of it.
type tableGuard struct{}

func (tableGuard) Transform(node *ast.Paragraph, _ text.Reader, context parser.Context) {
	p, lines, columns := context.Get(pageKey).(*page), node.Source(), 0
	for _, segment := range lines[min(1, len(lines)):] {
		line := segment.Bytes(p.src)
		if columns > 0 {
			p.filledCells += max(0, columns-len(line))
		} else if len(bytes.TrimLeft(line, "|-: \t\n")) == 0 {
			columns = bytes.Count(line, []byte("|"))
		}
	}
	if columns > 0 && p.filledCells > maxFilledCells {
		p.problems.Add(diag.New(diag.Mistake, p.pos(lines[0].Start), "the page's tables lack more than the limit of %d cells", maxFilledCells))
		node.SetSource(lines[:1])
	}
}
