package spec

import (
	"cmp"
	"slices"
	"strings"
)

// An Operation is a method at a path, or of a webhook, with all that it inherits.
type Operation struct {
	*Node
	Method     string // in capitals
	Path       string // as in the spec, or the webhook's name
	Webhook    bool
	Item       *Node
	Parameters []*Node
	Servers    []string // never empty; with variables at their defaults and no trailing slash
	OwnServers *Node    // as the spec lists them, where they take the place of the API's
	Security   *Node    // the list of requirements, any one of which will do
}

// Label returns the method and the path.
func (op *Operation) Label() string { return op.Method + " " + op.Path }

// Route returns the path without the query or fragment that some specs add to tell operations apart.
func (op *Operation) Route() string {
	route, _, _ := strings.Cut(op.Path, "#")
	route, _, _ = strings.Cut(route, "?")
	return "/" + strings.TrimPrefix(route, "/")
}

func operations(root *Node) []*Operation {
	ops := OperationsIn(root.Own("paths"), root)
	for _, op := range OperationsIn(cmp.Or(root.Own("webhooks"), root.Own("x-webhooks")), nil) {
		op.Webhook = true
		ops = append(ops, op)
	}
	return ops
}

// OperationsIn returns the operations in a map of path items. They inherit from root, which may be nil.
func OperationsIn(items, root *Node) (ops []*Operation) {
	for _, path := range items.All() {
		item := path.Value
		if item.role == extension {
			continue
		}
		methods := slices.DeleteFunc(slices.Clone(item.Entries), func(e Entry) bool { return !isMethod(e.Key) })
		for _, e := range append(methods, item.Own("additionalOperations").All()...) {
			if e.Value.Kind != Object {
				continue
			}
			op := &Operation{
				Node: e.Value, Method: strings.ToUpper(e.Key), Path: path.Key, Item: item,
				Parameters: parameters(item, e.Value), Security: cmp.Or(e.Value.Own("security"), root.Own("security")),
			}
			for _, holder := range []*Node{item, e.Value} {
				if holder.Own("servers").First() != nil {
					op.OwnServers = holder.Own("servers")
				}
			}
			for _, server := range cmp.Or(op.OwnServers, root.Own("servers")).All() {
				op.Servers = append(op.Servers, ServerURL(server.Value))
			}
			if op.Servers == nil {
				op.Servers = []string{""}
			}
			ops = append(ops, op)
		}
	}
	return ops
}

// ServerURL returns a server's address with its variables at their defaults.
func ServerURL(server *Node) string {
	address := server.Str("url")
	for _, e := range server.Get("variables").All() {
		address = strings.ReplaceAll(address, "{"+e.Key+"}", e.Value.Str("default"))
	}
	return strings.TrimRight(strings.TrimSpace(address), "/")
}

// parameters returns those of a path item and of its operation, which overrides them.
func parameters(item, op *Node) (list []*Node) {
	places := map[[2]string]int{}
	for _, e := range slices.Concat(item.Own("parameters").All(), op.Own("parameters").All()) {
		id := [2]string{e.Value.Str("in"), e.Value.Str("name")}
		if id[0] == "header" {
			id[1] = strings.ToLower(id[1])
		}
		if i, again := places[id]; again {
			list[i] = e.Value
		} else if id[0] != "" {
			places[id] = len(list)
			list = append(list, e.Value)
		}
	}
	return list
}

// ExpandPath replaces each {name} in a path by what value returns for the name.
func ExpandPath(path string, value func(name string) string) string {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(path, "{")
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			return out.String() + path
		}
		out.WriteString(before + value(name))
		path = after
	}
}
