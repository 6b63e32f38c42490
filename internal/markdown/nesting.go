package markdown

import (
	"github.com/yuin/goldmark/v2/ast"

	"sitegen/internal/diag"
)

const maxNesting = 100

// refuseDeepNesting stops the parser at a block past the limit, since each level slows every line.
func (p *page) refuseDeepNesting(at cursor) ast.Node {
	if len(at.context.OpenedBlocks()) <= 2*maxNesting+2 { // a list and its item are two blocks
		return nil
	}
	p.tooDeep = at.start + 1
	return newLeaf(at, len(p.src)-1, "")
}

// checkNesting reports whether the tree is within the limit.
func (p *page) checkNesting(root ast.Node) bool {
	p.findTooDeep(root, 0)
	if p.tooDeep > 0 {
		p.problems.Add(diag.New(diag.Mistake, p.pos(p.tooDeep-1), "nesting is deeper than the limit of %d", maxNesting))
	}
	return p.tooDeep == 0
}

func (p *page) findTooDeep(node ast.Node, depth int) {
	for child := node.FirstChild(); child != nil && p.tooDeep == 0; child = child.NextSibling() {
		switch kind := child.Kind(); {
		case !child.HasChildren():
		case kind == ast.KindListItem || kind == ast.KindParagraph:
			p.findTooDeep(child, depth)
		case depth == maxNesting:
			p.tooDeep = max(child.Pos(), 0) + 1
		default:
			p.findTooDeep(child, depth+1)
		}
	}
}
