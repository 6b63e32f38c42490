// Package spec reads an OpenAPI 3 or Swagger 2 description, in one file or many, as one OpenAPI 3 document.
//
// The document is a tree of nodes in the author's order, each with its file and line. References are
// followed wherever they stand, through source.Tree alone, so none is fetched or leads out of the
// repository. No chain of references is a loop, and what is marked x-internal is gone.
package spec

import (
	"errors"
	"io"
	"strings"

	"sitegen/internal/diag"
	"sitegen/internal/source"
)

// MaxSize is the size of the largest spec: of its files together, and with its aliases written out.
const MaxSize = 64 << 20

const maxDepth = 200 // a nested schema takes two levels

// A Spec is a loaded description. Nothing changes it after Load.
type Spec struct {
	Root       *Node
	Operations []*Operation // in the spec's order, webhooks last

	names  map[*Node]string
	hidden map[*Node][]string
}

// Load reads the spec in a file. It returns nil if there is none to read, and in any case
// the names of the files that it looked for.
func Load(tree *source.Tree, file string, from diag.Pos) (s *Spec, files []string, problems diag.List) {
	l := newLinker(tree)
	root, err := l.read(file)
	if err != nil {
		problem, ok := errors.AsType[diag.Problem](err)
		if !ok {
			problem = diag.New(diag.Mistake, from, "the spec %s cannot be read: %v", file, err)
		}
		return nil, l.names, diag.List{problem}
	}
	swagger := strings.HasPrefix(root.Str("swagger"), "2")
	if !swagger && !strings.HasPrefix(root.Str("openapi"), "3") {
		return nil, l.names, diag.List{diag.New(diag.Mistake, diag.Pos{File: file, Line: 1}, "not an OpenAPI spec").
			WithHint(`a spec has the key "openapi: 3.x" or "swagger: '2.0'"`)}
	}
	if root = l.linkAll(root); l.problems.Status() != 0 {
		return nil, l.names, l.problems
	}
	quoteTexts(l.byRole)
	if swagger {
		upgrade(root, l.byRole)
	}
	s = &Spec{Root: root, names: map[*Node]string{}, hidden: map[*Node][]string{}}
	(&pruner{s, map[[2]*Node]bool{}}).dropInternal()
	s.bundle(l.addresses)
	if problem := checkSize(root); problem != nil {
		return nil, l.names, diag.List{*problem}
	}
	s.Operations = operations(root)
	return s, l.names, append(l.problems, s.lint()...)
}

// Write writes the spec as one JSON file.
func (s *Spec) Write(w io.Writer) error {
	_, err := w.Write(append(s.Root.appendJSON(nil, "\n", "  "), '\n'))
	return err
}

// Schemas returns the named schemas.
func (s *Spec) Schemas() []Entry { return s.Root.Get("components").Get("schemas").All() }

// Name returns the name of a schema in components, or "" for any other node.
func (s *Spec) Name(schema *Node) string { return s.names[schema] }

// Hidden names the properties that a schema lost to x-internal. A service may still send them.
func (s *Spec) Hidden(schema *Node) []string { return s.hidden[schema] }

func tooLarge(pos diag.Pos) diag.Problem {
	return diag.New(diag.Mistake, pos, "with its aliases and references written out, the spec is larger than the limit of %d MB", MaxSize>>20)
}

// checkSize refuses a tree that is too large or too deep once its shared nodes are written out.
func checkSize(root *Node) *diag.Problem {
	size := 0
	var count func(n *Node, depth int) *diag.Problem
	count = func(n *Node, depth int) *diag.Problem {
		if size += len(n.Text) + 4 + depth/8; size > MaxSize {
			return new(tooLarge(n.Pos))
		}
		if depth > maxDepth {
			return new(diag.New(diag.Mistake, n.Pos, "nested deeper than the limit of %d levels", maxDepth))
		}
		for _, e := range n.Entries {
			size += len(e.Key)
			if problem := count(e.Value, depth+1); problem != nil {
				return problem
			}
		}
		return nil
	}
	return count(root, 0)
}
