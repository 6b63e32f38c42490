package spec

// quoteTexts makes strings of the numbers and booleans that stand where OpenAPI wants text, such as
// "version: 1.0" in YAML. Other parsers refuse the bundle otherwise.
func quoteTexts(byRole map[role][]*Node) {
	for r, nodes := range byRole {
		for _, n := range nodes {
			for i, e := range n.Entries {
				if r&many == 0 && holdsText(r, e.Key) {
					n.Entries[i].Value = quoted(e.Value)
				}
			}
		}
	}
}

func holdsText(r role, key string) bool {
	switch key {
	case "openapi", "title", "version", "summary", "description", "name", "operationId", "tags", "pattern":
		return true
	case "default", "enum":
		return r == other // a server's variable
	}
	return false
}

// quoted returns a scalar, or a list of them, as text. It changes no node, since an alias may share it.
func quoted(n *Node) *Node {
	switch {
	case n.Kind == Bool || n.Kind == Number:
		return &Node{Pos: n.Pos, Kind: String, Text: n.Text}
	case n.Kind == Array && !n.First().Is(Object):
		list := &Node{Pos: n.Pos, Kind: Array, role: n.role}
		for _, e := range n.Entries {
			if e.Value.Kind < Array {
				e.Value = quoted(e.Value)
			}
			list.Append(e.Value)
		}
		return list
	}
	return n
}
