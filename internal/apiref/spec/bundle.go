package spec

import (
	"cmp"
	"net/url"
	"path"
	"strconv"
	"strings"
)

// bundle makes the document stand alone: what its references lead to outside it is moved into
// components, and every reference is written anew.
func (s *Spec) bundle(addresses map[*Node]string) {
	b := bundler{places: map[*Node]*place{}, moved: map[*Node]*Node{}, taken: Names{}}
	// A component that only names another file gives its name to that file's content.
	for _, section := range s.Root.Own("components").All() {
		for i, e := range section.Value.All() {
			b.taken.Claim(section.Key + "/" + e.Key)
			if target := e.Value.Target; target != nil && len(e.Value.Entries) == 1 && target.File != e.Value.File && b.moved[target] == nil {
				section.Value.Entries[i].Value = target
				b.moved[target], b.moved[e.Value] = target, target
			}
		}
	}
	top := &place{}
	b.place(s.Root.Own("components"), &place{top, "components"})
	b.place(s.Root, top)
	for i := 0; i < len(b.refs); i++ {
		ref := b.refs[i]
		ref.Target = cmp.Or(b.moved[ref.Target], ref.Target)
		if b.places[ref.Target] == nil {
			section := cmp.Or(ref.role.section(), "schemas")
			name, list := b.freeName(section, addresses[ref], ref.Target), s.Root.ensure("components").ensure(section)
			list.Entries = append(list.Entries, Entry{name, ref.Target})
			b.place(ref.Target, &place{&place{&place{top, "components"}, section}, name})
		}
		if address := b.places[ref.Target].String(); ref.Kind == String {
			ref.Text = address
		} else {
			ref.Set("$ref", Text(address))
		}
	}
	for _, e := range s.Schemas() {
		s.names[e.Value] = cmp.Or(s.names[e.Value], e.Key)
	}
}

type bundler struct {
	places map[*Node]*place
	moved  map[*Node]*Node
	taken  Names // SECTION/NAME
	refs   []*Node
}

// A place is a step of a JSON pointer.
type place struct {
	parent *place
	key    string
}

func (p *place) String() string {
	if p.parent == nil {
		return "#"
	}
	return p.parent.String() + "/" + url.PathEscape(strings.ReplaceAll(strings.ReplaceAll(p.key, "~", "~0"), "/", "~1"))
}

// place notes where n and all below it first stand, and gathers their references.
func (b *bundler) place(n *Node, at *place) {
	if n == nil || b.places[n] != nil {
		return
	}
	b.places[n] = at
	if n.Target != nil {
		b.refs = append(b.refs, n)
	}
	for i, e := range n.Entries {
		if n.Kind == Array {
			e.Key = strconv.Itoa(i)
		}
		if e.Value.Kind >= Array || e.Value.Target != nil {
			b.place(e.Value, &place{at, e.Key})
		}
	}
}

// freeName names a component after the last key of its address, or else its file.
func (b *bundler) freeName(section, address string, target *Node) string {
	name := strings.TrimSuffix(path.Base(target.File), path.Ext(target.File))
	if _, pointer, _ := strings.Cut(unescape(address), "#"); strings.Trim(pointer, "/") != "" {
		name = path.Base(pointer)
	}
	name = strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z' || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, name)
	return path.Base(b.taken.Claim(section + "/" + name))
}

// Names hands out names, each once.
type Names map[string]int

// Claim returns name if it is free, and else name with the lowest number that is.
func (taken Names) Claim(name string) string {
	free := name
	for taken[free] > 0 {
		taken[name]++
		free = name + "-" + strconv.Itoa(taken[name])
	}
	taken[free] = 1
	return free
}
