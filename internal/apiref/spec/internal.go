package spec

import "slices"

const internalKey = "x-internal"

func isInternal(e Entry) bool {
	return e.Value != nil && e.Value.role != literal && e.Value.Get(internalKey).True()
}

// isShell reports whether a schema only wraps internal ones, or is a list of them.
func isShell(n *Node) bool {
	inner := members(n)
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

// dropInternal removes what is marked x-internal, and all that would give it away: the components,
// tags and ways to sign in that only it used, and its values in examples.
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
	// A component that names a file speaks for it, also where the file is referred to directly.
	for _, section := range s.Root.Own("components").All() {
		for _, e := range section.Value.All() {
			if target := e.Value.Target; target != nil && target.File != e.Value.File && isInternal(e) {
				target.Set(internalKey, boolean(true))
			}
		}
	}
	usedBefore, tagsBefore, schemesBefore := s.reachable(nil), s.usedTags(), s.usedSchemes()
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
	s.dropUnused(tagsBefore, schemesBefore)
}

// dropUnused removes the tags and ways to sign in that were used before and no longer are.
func (s *pruner) dropUnused(tagsBefore, schemesBefore map[string]bool) {
	tags, schemes := s.usedTags(), s.usedSchemes()
	s.Root.Own("components").Own("securitySchemes").remove(func(e Entry) bool { return schemesBefore[e.Key] && !schemes[e.Key] })
	s.Root.Own("tags").remove(func(e Entry) bool { return tagsBefore[e.Value.Str("name")] && !tags[e.Value.Str("name")] })
	s.Root.Own("x-tagGroups").remove(func(group Entry) bool {
		names := group.Value.Own("tags")
		names.remove(func(e Entry) bool { return tagsBefore[e.Value.Text] && !tags[e.Value.Text] })
		return len(names.All()) == 0
	})
}

// markOperations takes internal tags and ways to sign in off operations. It marks an operation that
// had no other tag, a path or callback that has no other operation, and a link to an internal one.
func (s *pruner) markOperations(nodes []*Node) {
	internalTags, internalIDs, public := map[string]bool{}, map[string]bool{}, map[*Node]bool{}
	for _, e := range s.Root.Own("tags").All() {
		internalTags[e.Value.Str("name")] = isInternal(e)
	}
	schemes := s.Root.Own("components").Own("securitySchemes")
	needsInternal := func(requirement Entry) bool {
		return slices.ContainsFunc(requirement.Value.Entries, func(e Entry) bool { return schemes.Own(e.Key).Get(internalKey).True() })
	}
	// With no requirement left, an operation would seem open to all.
	dropRequirements := func(security *Node) {
		if slices.ContainsFunc(security.All(), func(e Entry) bool { return !needsInternal(e) }) {
			security.remove(needsInternal)
		}
	}
	dropRequirements(s.Root.Own("security"))
	ops := s.allOperations()
	for _, op := range ops {
		if tags := op.Own("tags"); len(tags.All()) > 0 {
			if tags.remove(func(e Entry) bool { return internalTags[e.Value.Text] }); len(tags.Entries) == 0 {
				op.Set(internalKey, boolean(true))
			}
		}
		dropRequirements(op.Own("security"))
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
		if n.role == callback && n.Target == nil && n.First() != nil && !slices.ContainsFunc(n.Entries, func(e Entry) bool { return !isInternal(e) }) {
			n.Set(internalKey, boolean(true))
		}
		if n.role == link && (internalIDs[n.Str("operationId")] || internalIDs[LabelAt(n.Str("operationRef"))]) {
			n.Set(internalKey, boolean(true))
		}
	}
}

// allOperations returns those of callbacks too.
func (s *pruner) allOperations() []*Operation {
	ops := operations(s.Root)
	for _, op := range ops {
		for _, e := range op.Get("callbacks").All() {
			ops = append(ops, OperationsIn(e.Value.Resolved(), nil)...)
		}
	}
	return ops
}

func (s *pruner) usedSchemes() map[string]bool {
	used, requirements := map[string]bool{}, slices.Clone(s.Root.Own("security").All())
	for _, op := range s.allOperations() {
		requirements = append(requirements, op.Own("security").All()...)
	}
	for _, requirement := range requirements {
		for _, e := range requirement.Value.Entries {
			used[e.Key] = true
		}
	}
	return used
}

// usedTags counts an internal tag as used, so that it is missed once it is gone.
func (s *pruner) usedTags() map[string]bool {
	used := map[string]bool{}
	for _, e := range s.Root.Own("tags").All() {
		used[e.Value.Str("name")] = isInternal(e)
	}
	for _, op := range s.allOperations() {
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
