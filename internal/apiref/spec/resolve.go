package spec

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

// resolve returns the node that the text of a reference names.
func (l *linker) resolve(ref *Node) (*Node, error) {
	name, pointer, _ := strings.Cut(ref.Text, "#")
	if strings.Contains(name, ":") || strings.HasPrefix(name, "//") {
		return nil, errors.New("nothing is fetched; copy the file into the repository")
	}
	name = strings.ReplaceAll(unescape(name), `\`, "/")
	if path.IsAbs(name) {
		return nil, errors.New("it is an absolute path; write it relative to this file")
	}
	file := ref.File
	if name != "" {
		file = path.Join(path.Dir(file), name)
	}
	top, err := l.read(file)
	if err != nil {
		return nil, err
	}
	pointer = unescape(pointer)
	target := l.descend(top, pointer)
	if name == "" {
		// Generators leave "#/$defs/…" in a schema that was once a file of its own,
		// and parts of a split spec keep pointing at the components of the whole.
		for _, around := range append(slices.Clone(l.schemas), l.root) {
			if target == nil {
				target = l.descend(around, pointer)
			}
		}
	}
	if target == nil {
		return nil, fmt.Errorf("%s has no %s", file, pointer)
	}
	return target, nil
}

func unescape(text string) string {
	plain, _ := url.PathUnescape(text)
	return cmp.Or(plain, text)
}

// LabelAt returns the label of the operation at an address such as "#/paths/~1pets/get", or "".
func LabelAt(address string) string {
	_, rest, _ := strings.Cut(unescape(address), "paths/")
	route, method, ok := strings.Cut(rest, "/")
	if !ok {
		return ""
	}
	return strings.ToUpper(method) + " " + unescapeKey(route)
}

func unescapeKey(step string) string {
	return strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
}

// descend returns the node at a JSON pointer or an anchor, or nil.
func (l *linker) descend(n *Node, pointer string) *Node {
	if pointer != "" && pointer[0] != '/' {
		if !strings.Contains(pointer, "/") {
			return l.anchors(n)[pointer]
		}
		pointer = "/" + pointer // other tools follow "#definitions/Pet" too
	}
	for _, key := range strings.Split(strings.TrimSuffix(pointer, "/"), "/")[1:] {
		key = unescapeKey(key)
		next := l.member(n, key)
		if ref := n.Own("$ref"); next == nil && ref.Is(String) && !l.open[ref] {
			l.open[ref] = true
			target, _ := l.resolve(ref)
			delete(l.open, ref)
			next = l.member(target, key)
		}
		n = next
	}
	return n
}

func (l *linker) member(n *Node, key string) *Node {
	if n.Is(Array) {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(n.Entries) {
			return n.Entries[i].Value
		}
		return nil
	}
	if len(n.All()) < 32 {
		return n.Own(key)
	}
	if l.indexes[n] == nil {
		l.indexes[n] = make(map[string]*Node, len(n.Entries))
		for _, e := range n.Entries {
			l.indexes[n][e.Key] = e.Value
		}
	}
	return l.indexes[n][key]
}

// anchors returns the schemas below top by their $anchor.
func (l *linker) anchors(top *Node) map[string]*Node {
	if l.anchored[top] == nil {
		found := map[string]*Node{}
		walk(top, map[*Node]bool{}, func(n *Node) bool {
			if name := cmp.Or(n.Own("$anchor"), n.Own("$dynamicAnchor")).String(); name != "" && found[name] == nil {
				found[name] = n
			}
			return true
		})
		l.anchored[top] = found
	}
	return l.anchored[top]
}
