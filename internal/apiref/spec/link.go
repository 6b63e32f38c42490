package spec

import (
	"errors"
	"path"
	"slices"
	"strings"

	"sitegen/internal/diag"
	"sitegen/internal/source"
)

// A linker follows references. One to a schema or another component gets a Target;
// any other is replaced by what it leads to.
type linker struct {
	tree     *source.Tree
	root     *Node
	files    map[string]*Node
	names    []string // of the files asked for
	size     int
	indexes  map[*Node]map[string]*Node
	anchored map[*Node]map[string]*Node
	linked   map[*Node]*Node
	open     map[*Node]bool // being linked: writing one of these into itself would never end
	schemas  []*Node        // those around the node being linked
	pending  []*Node        // references whose targets are still to be linked
	problems diag.List

	byRole    map[role][]*Node
	addresses map[*Node]string // of each reference, as written
}

func newLinker(tree *source.Tree) *linker {
	return &linker{
		tree: tree, files: map[string]*Node{}, indexes: map[*Node]map[string]*Node{}, linked: map[*Node]*Node{},
		open: map[*Node]bool{}, byRole: map[role][]*Node{}, addresses: map[*Node]string{}, anchored: map[*Node]map[string]*Node{},
	}
}

// read returns the content of a file. One that is not YAML or JSON, such as a code sample, is a string.
func (l *linker) read(file string) (*Node, error) {
	if n, ok := l.files[file]; ok {
		return n, nil
	}
	l.names = append(l.names, file)
	text, err := l.tree.ReadText(file, MaxSize)
	if err != nil {
		return nil, err
	}
	if l.size += len(text); l.size > MaxSize {
		return nil, tooLarge(diag.Pos{File: file})
	}
	n := &Node{Pos: diag.Pos{File: file, Line: 1}, Kind: String, Text: string(text)}
	if l.root == nil || slices.Contains([]string{".yaml", ".yml", ".json", ""}, strings.ToLower(path.Ext(file))) {
		if n, err = Decode(file, text); err != nil {
			return nil, err
		}
	}
	l.files[file] = n
	return n, nil
}

func (l *linker) linkAll(root *Node) *Node {
	l.root = root
	// An extension may refer to a component before that is linked, and must not take it for more of itself.
	for _, section := range slices.Concat(root.All(), root.Own("components").All()) {
		for _, e := range section.Value.All() {
			if r := document.child(section); r&many != 0 {
				e.Value.role = r.child(e)
			}
		}
	}
	root = l.link(root, document)
	for i := 0; i < len(l.pending); i++ {
		ref := l.pending[i]
		ref.Target = l.link(ref.Target, ref.role)
	}
	l.cutLoops()
	return root
}

// link returns the node that stands for n once its references are followed.
func (l *linker) link(n *Node, r role) *Node {
	if r == mapped && n.Kind == String && n.Target == nil {
		l.linkMapped(n)
	}
	if n.Kind < Array {
		return n
	}
	if done := l.linked[n]; done != nil {
		return done
	}
	l.linked[n], l.open[n], n.role = n, true, r
	defer delete(l.open, n)
	if r != literal && r != extension {
		l.byRole[r] = append(l.byRole[r], n)
	}
	if r == schema {
		l.schemas = append(l.schemas, n)
		defer func() { l.schemas = l.schemas[:len(l.schemas)-1] }()
		l.linkRecursive(n)
	}
	for i, e := range n.Entries {
		n.Entries[i].Value = l.link(e.Value, r.child(e))
	}
	if ref := n.Own("$ref"); ref.Is(String) && n.Target == nil {
		l.linked[n] = l.follow(n, ref)
	}
	return l.linked[n]
}

// follow resolves n's $ref, and returns what is to stand in n's place.
func (l *linker) follow(n, ref *Node) *Node {
	// Data may hold a $ref of its own, as an example of a JSON Schema does.
	if n.role == literal && (len(n.Entries) > 1 || strings.HasPrefix(ref.Text, "#") && !namesExample(ref.Text)) {
		return n
	}
	target, err := l.resolve(ref)
	switch {
	case err != nil:
	case n.role.section() != "" && target.Kind == Object && (n.role == schema || !overrides(n)):
		l.point(n, target, ref.Text)
		return n
	case n.role == extension && target.role.section() != "" && target.File == l.root.File:
		n.role = target.role
		l.point(n, target, ref.Text)
		return n
	case l.open[target]:
		err = errors.New("it leads back to itself")
	default:
		return merge(n, l.link(target, n.role))
	}
	if n.role != literal {
		l.unresolved(n, ref, err)
	}
	return n
}

func namesExample(address string) bool {
	return strings.Contains(address+"/", "/example/") || strings.Contains(address, "/examples/")
}

// overrides reports whether a reference has keys beside it that other readers of the bundle would ignore.
func overrides(ref *Node) bool {
	return slices.ContainsFunc(ref.Entries, func(e Entry) bool {
		return e.Key != "$ref" && e.Key != "summary" && e.Key != "description" && !strings.HasPrefix(e.Key, "x-")
	})
}

func (l *linker) point(n, target *Node, address string) {
	n.Target, l.addresses[n] = target, address
	l.pending = append(l.pending, n)
}

// merge returns a reference's target, with the keys beside the reference on top.
func merge(ref, target *Node) *Node {
	if len(ref.Entries) == 1 || target.Kind != Object {
		return target
	}
	ref.take("$ref")
	ref.Entries, ref.Target = slices.Concat(target.Entries, ref.Entries), target.Target
	ref.dropRepeats()
	return ref
}

// unresolved reports a reference and takes it out, so that the bundle still loads.
func (l *linker) unresolved(n, ref *Node, err error) {
	problem, inTarget := errors.AsType[diag.Problem](err)
	if !inTarget {
		problem = diag.New(diag.Flaw, ref.Pos, "cannot follow the reference %s: %v", ref.Text, err)
		if n.role == extension {
			problem.Kind = diag.Warning
		}
	}
	l.problems.Add(problem)
	n.Target = nil
	n.take("$ref")
	n.Set(Unresolved, ref)
}

// Unresolved is the key that holds a reference that could not be followed.
const Unresolved = "x-unresolved-ref"

// linkMapped resolves a value of a discriminator's mapping: the name of a schema, or a reference.
func (l *linker) linkMapped(n *Node) {
	target := l.member(l.root.Own("components").Own("schemas"), n.Text)
	if target == nil {
		var err error
		if target, err = l.resolve(n); err != nil {
			l.problems.Add(diag.New(diag.Warning, n.Pos, "cannot follow the mapping to %s: %v", n.Text, err))
			return
		}
	}
	n.role = schema
	l.point(n, target, n.Text)
}

// linkRecursive makes a plain reference of $recursiveRef or $dynamicRef.
func (l *linker) linkRecursive(n *Node) {
	if ref := n.take("$dynamicRef"); ref != nil {
		n.Set("$ref", ref)
	}
	if ref := n.take("$recursiveRef"); ref != nil {
		target := l.schemas[0]
		for _, around := range l.schemas {
			if around.Own("$recursiveAnchor").True() {
				target = around
			}
		}
		n.Set("$ref", ref)
		l.point(n, target, ref.Text)
	}
}

// cutLoops breaks each chain of references that never reaches a definition.
func (l *linker) cutLoops() {
	reached := map[*Node]*Node{} // by the chain that starts here
	for _, start := range l.pending {
		n := start
		for n.Target != nil && reached[n] == nil {
			reached[n], n = start, n.Target
		}
		if reached[n] == start {
			l.unresolved(n, n.Own("$ref"), errors.New("it leads back to itself"))
		}
	}
}
