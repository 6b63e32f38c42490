package spec

import "slices"

// noteHidden records the properties that a schema is about to lose, inherited ones too.
func (s *pruner) noteHidden(n *Node) {
	for _, e := range n.Own("properties").All() {
		if isInternal(e) {
			s.hidden[n] = append(s.hidden[n], e.Key)
		}
	}
	for _, member := range n.Own("allOf").All() {
		if isInternal(member) {
			for _, e := range member.Value.Get("properties").All() {
				s.hidden[n] = append(s.hidden[n], e.Key)
			}
		}
	}
}

// dropHidden takes hidden properties out of the rules and the values that n holds.
func (s *pruner) dropHidden(n *Node) {
	if len(s.hidden) == 0 || n.role&many != 0 {
		return
	}
	values := []Entry{{Value: n.Own("example")}}
	shape := SchemaOf(n)
	if shape == nil || n.role == schema {
		shape = n
		values = slices.Concat(values, n.Own("examples").All(), n.Own("enum").All(), []Entry{{Value: n.Own("default")}, {Value: n.Own("const")}})
		s.dropRules(n)
	} else {
		for _, e := range n.Own("examples").All() {
			values = append(values, Entry{Value: exampleValue(e.Value)})
		}
		s.scrub(n.Own("encoding"), shape)
	}
	for _, e := range values {
		s.scrubExample(e.Value, shape)
	}
}

// dropRules takes hidden properties out of what a schema, or a member without properties, requires.
func (s *pruner) dropRules(n *Node) {
	inner := members(n)
	if len(inner) == 0 && n.Own("required") == nil && n.Own("dependentRequired") == nil {
		return
	}
	var hidden []string
	for _, part := range parts(n) {
		hidden = append(hidden, s.hidden[part]...)
	}
	isHidden := func(e Entry) bool { return slices.Contains(hidden, e.Key+e.Value.Text) }
	n.Own("required").remove(isHidden)
	n.Own("dependentRequired").remove(isHidden)
	for _, e := range n.Own("dependentRequired").All() {
		e.Value.remove(isHidden)
	}
	for _, e := range inner {
		if required := e.Value.Own("required"); e.Value.Get("properties") == nil && slices.ContainsFunc(required.All(), isHidden) {
			if required.remove(isHidden); len(required.Entries) == 0 && len(e.Value.Entries) == 1 {
				e.Value.Set(internalKey, boolean(true))
			}
		}
	}
}

// scrubExample is scrub for a value that its author may have written as JSON in a string.
func (s *pruner) scrubExample(value, shape *Node) {
	if !value.Is(String) {
		s.scrub(value, shape)
	} else if parsed := DecodeJSON("", []byte(value.Text)); parsed != nil {
		before := parsed.JSON()
		if s.scrub(parsed, shape); parsed.JSON() != before {
			value.Text = parsed.JSON()
		}
	}
}

// scrub takes the hidden properties of a schema out of a value.
func (s *pruner) scrub(value, shape *Node) {
	if len(value.All()) == 0 || shape == nil || s.scrubbed[[2]*Node{value, shape}] {
		return
	}
	s.scrubbed[[2]*Node{value, shape}] = true
	for _, part := range parts(shape) {
		value.remove(func(e Entry) bool { return slices.Contains(s.hidden[part], e.Key) })
		for i, e := range value.Entries {
			for _, inner := range []*Node{part.Own("items"), part.Own("properties").Own(e.Key), part.Own("additionalProperties")} {
				s.scrub(e.Value, inner)
			}
			for _, pattern := range part.Own("patternProperties").All() {
				s.scrub(e.Value, pattern.Value)
			}
			if tuple := part.Own("prefixItems").All(); i < len(tuple) {
				s.scrub(e.Value, tuple[i].Value)
			}
		}
	}
}

func members(n *Node) []Entry {
	return slices.Concat(n.Own("allOf").All(), n.Own("anyOf").All(), n.Own("oneOf").All())
}

// parts returns a schema and all those that may describe the same value.
func parts(shape *Node) []*Node {
	found, seen := []*Node{shape}, map[*Node]bool{shape: true, nil: true}
	for i := 0; i < len(found); i++ {
		for _, e := range append(members(found[i]), Entry{Value: found[i].Target}) {
			if !seen[e.Value] {
				seen[e.Value] = true
				found = append(found, e.Value)
			}
		}
	}
	return found
}
