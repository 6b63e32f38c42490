package spec

import "slices"

const internalKey = "x-internal"

func isInternal(e Entry) bool {
	return e.Value != nil && e.Value.role != literal && e.Value.Get(internalKey).True()
}

// isShell reports whether a schema only wraps internal ones, or is a list of them.
func isShell(n *Node) bool {
	inner := slices.Concat(n.Own("allOf").All(), n.Own("anyOf").All(), n.Own("oneOf").All())
	if items := n.Own("items"); items != nil {
		inner = append(inner, Entry{Value: items})
	}
	return n.Own("properties") == nil && slices.ContainsFunc(inner, isInternal) &&
		!slices.ContainsFunc(inner, func(e Entry) bool { return !isInternal(e) && e.Value.Str("type") != "null" })
}

// A pruner removes what is internal from a spec.
type pruner struct {
	*Spec
	scrubbed map[[2]*Node]bool // values, each with a schema
}

// dropInternal removes what is marked x-internal, and all that would give it away: the components
// and tags that only it used, and its values in examples.
func (s *pruner) dropInternal() {
	var nodes []*Node
	walk(s.Root, map[*Node]bool{}, func(n *Node) bool {
		if n.role == literal {
			return false
		}
		if nodes = append(nodes, n); n.Own("x-excluded").True() || n.Own("x-hidden").True() { // as Mintlify spells it
			n.Set(internalKey, boolean(true))
		}
		return true
	})
	if !slices.ContainsFunc(nodes, func(n *Node) bool { return n.Own(internalKey).True() }) {
		return
	}
	usedBefore, tagsBefore := s.reachable(nil), s.usedTags()
	s.markOperations(nodes)
	for _, n := range slices.Backward(nodes) {
		if n.role == schema && isShell(n) {
			n.Set(internalKey, boolean(true))
		}
	}
	for _, n := range nodes {
		s.noteHidden(n)
	}
	for _, n := range nodes {
		s.dropHidden(n)
	}
	dropped := map[*Node]bool{}
	for _, n := range nodes {
		n.remove(func(e Entry) bool {
			if isInternal(e) {
				walk(e.Value, dropped, func(*Node) bool { return true })
			}
			return isInternal(e)
		})
	}
	for _, n := range nodes {
		n.remove(func(e Entry) bool {
			return e.Value.Is(Array) && len(e.Value.Entries) == 0 && slices.Contains([]string{"allOf", "anyOf", "oneOf", "required"}, e.Key)
		})
	}
	// A component that nothing ever used is the author's to publish, and so is what it uses.
	used := s.reachable(func(n *Node) bool { return !usedBefore[n] && !dropped[n] })
	for _, section := range s.Root.Own("components").All() {
		section.Value.remove(func(e Entry) bool { return e.Value.Kind == Object && !used[e.Value] && !used[e.Value.Target] })
	}
	tags := s.usedTags()
	s.Root.Own("tags").remove(func(e Entry) bool { return tagsBefore[e.Value.Str("name")] && !tags[e.Value.Str("name")] })
	for _, group := range s.Root.Own("x-tagGroups").All() {
		group.Value.Own("tags").remove(func(e Entry) bool { return tagsBefore[e.Value.Text] && !tags[e.Value.Text] })
	}
}

// markOperations takes internal tags and ways to sign in off operations. It marks an operation that
// had no other tag, a path that has no other operation, and a link to an internal one.
func (s *pruner) markOperations(nodes []*Node) {
	internalTags, internalIDs, public := map[string]bool{}, map[string]bool{}, map[*Node]bool{}
	for _, e := range s.Root.Own("tags").All() {
		internalTags[e.Value.Str("name")] = isInternal(e)
	}
	schemes := s.Root.Own("components").Own("securitySchemes")
	needsInternal := func(requirement Entry) bool {
		return slices.ContainsFunc(requirement.Value.Entries, func(e Entry) bool { return schemes.Own(e.Key).Get(internalKey).True() })
	}
	ops := operations(s.Root)
	for _, op := range ops {
		if tags := op.Own("tags"); len(tags.All()) > 0 {
			if tags.remove(func(e Entry) bool { return internalTags[e.Value.Text] }); len(tags.Entries) == 0 {
				op.Set(internalKey, boolean(true))
			}
		}
		// With no requirement left, the operation would seem open to all.
		if slices.ContainsFunc(op.Security.All(), func(e Entry) bool { return !needsInternal(e) }) {
			op.Security.remove(needsInternal)
		}
		if op.Get(internalKey).True() || op.Item.Get(internalKey).True() {
			internalIDs[op.Str("operationId")], internalIDs[op.Label()] = op.Str("operationId") != "", true
		} else {
			public[op.Item] = true
		}
	}
	for _, op := range ops {
		if !public[op.Item] {
			op.Item.Set(internalKey, boolean(true))
		}
	}
	for _, n := range nodes {
		if n.role == link && (internalIDs[n.Str("operationId")] || internalIDs[LabelAt(n.Str("operationRef"))]) {
			n.Set(internalKey, boolean(true))
		}
	}
}

func (s *pruner) usedTags() map[string]bool {
	used := map[string]bool{}
	for _, op := range operations(s.Root) {
		for _, tag := range op.Get("tags").Strings() {
			used[tag] = true
		}
	}
	return used
}

// reachable returns what the document uses outside components, and what the components that keep accepts use.
func (s *pruner) reachable(keep func(*Node) bool) map[*Node]bool {
	components, all := s.Root.Own("components"), func(*Node) bool { return true }
	seen := map[*Node]bool{components: true}
	walk(s.Root, seen, all)
	for _, section := range components.All() {
		for _, e := range section.Value.All() {
			if section.Key == "securitySchemes" || keep != nil && keep(e.Value) {
				walk(e.Value, seen, all)
			}
		}
	}
	return seen
}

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

// dropHidden takes hidden properties out of the required list and the examples that n holds.
func (s *pruner) dropHidden(n *Node) {
	if len(s.hidden) == 0 {
		return
	}
	shape := n
	if n.role != schema && n.Own("schema") != nil {
		shape = n.Own("schema")
	}
	if required := n.Own("required"); required.Is(Array) {
		for _, part := range parts(n) {
			required.remove(func(e Entry) bool { return slices.Contains(s.hidden[part], e.Value.Text) })
		}
	}
	s.scrub(n.Own("example"), shape)
	for _, e := range n.Own("examples").All() {
		if shape == n {
			s.scrub(e.Value, shape)
		} else {
			s.scrub(e.Value.Get("value"), shape)
		}
	}
}

// scrub takes the hidden properties of a schema out of a value.
func (s *pruner) scrub(value, shape *Node) {
	if len(value.All()) == 0 {
		return
	}
	for _, part := range parts(shape) {
		value.remove(func(e Entry) bool { return slices.Contains(s.hidden[part], e.Key) })
		for _, e := range value.Entries {
			for _, inner := range []*Node{part.Own("items"), part.Own("properties").Own(e.Key), part.Own("additionalProperties")} {
				if inner != nil && !s.scrubbed[[2]*Node{e.Value, inner}] {
					s.scrubbed[[2]*Node{e.Value, inner}] = true
					s.scrub(e.Value, inner)
				}
			}
		}
	}
}

// parts returns a schema and all those that may describe the same value.
func parts(shape *Node) []*Node {
	found, seen := []*Node{shape}, map[*Node]bool{shape: true, nil: true}
	for i := 0; i < len(found); i++ {
		n := found[i]
		for _, e := range slices.Concat([]Entry{{Value: n.Target}}, n.Own("allOf").All(), n.Own("anyOf").All(), n.Own("oneOf").All()) {
			if !seen[e.Value] {
				seen[e.Value] = true
				found = append(found, e.Value)
			}
		}
	}
	return found
}
