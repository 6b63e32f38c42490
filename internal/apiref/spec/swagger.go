package spec

import (
	"cmp"
	"slices"
	"strings"
)

// upgrade rewrites Swagger 2 as OpenAPI 3.0, in place, so that order and positions stay.
func upgrade(root *Node, byRole map[role][]*Node) {
	root.take("swagger")
	root.Entries = slices.Insert(root.Entries, 0, Entry{"openapi", Text("3.0.3")})
	host, base := root.take("host").String(), root.take("basePath").String()
	root.Set("servers", upgradeServers(root.take("schemes").Strings(), host, base))
	copied := map[*Node]bool{}
	consumes, produces := root.take("consumes"), root.take("produces")
	for _, n := range byRole[schema] {
		upgradeSchema(n)
	}
	for _, n := range slices.Concat(byRole[parameter], byRole[header]) {
		upgradeParameter(n)
	}
	for _, item := range byRole[pathItem] {
		for _, e := range item.Entries {
			if op := e.Value; isMethod(e.Key) && op.Kind == Object {
				if schemes := op.take("schemes").Strings(); schemes != nil && host != "" {
					op.Set("servers", upgradeServers(schemes, host, base))
				}
				op.Set("requestBody", upgradeBody(parameters(item, op), cmp.Or(op.take("consumes"), consumes).Strings()))
				op.Own("parameters").remove(isBody)
				if types := op.take("produces"); types != nil && types.JSON() != produces.JSON() {
					op.Set("responses", responsesIn(types.Strings(), op.Own("responses"), copied))
				}
			}
		}
		item.Own("parameters").remove(isBody)
	}
	for _, n := range byRole[response] {
		upgradeResponse(n, produces.Strings())
	}
	root.Own("parameters").remove(isBody)
	root.Own("responses").remove(func(e Entry) bool { return copied[e.Value] }) // the bundle takes back those still in use
	for _, e := range root.Own("securityDefinitions").All() {
		upgradeScheme(e.Value)
	}
	for _, move := range [][2]string{
		{"definitions", "schemas"}, {"parameters", "parameters"}, {"responses", "responses"}, {"securityDefinitions", "securitySchemes"},
	} {
		root.ensure("components").Set(move[1], root.take(move[0]))
	}
}

func upgradeServers(schemes []string, host, base string) *Node {
	servers := &Node{Kind: Array}
	if host == "" {
		servers.Append(object(Entry{"url", Text(cmp.Or(base, "/"))}))
		return servers
	}
	// The first server is the one in the examples, and keys should not travel in the clear.
	if len(schemes) == 0 || slices.Contains(schemes, "https") {
		schemes = append([]string{"https"}, slices.DeleteFunc(schemes, func(s string) bool { return s == "https" })...)
	}
	for _, scheme := range schemes {
		servers.Append(object(Entry{"url", Text(scheme + "://" + host + base)}))
	}
	return servers
}

func upgradeSchema(n *Node) {
	n.take("collectionFormat")
	if n.Kind != Object {
		return
	}
	n.Set("nullable", n.take("x-nullable"))
	if n.Own("type").String() == "file" {
		n.Set("type", Text("string"))
		n.Set("format", Text("binary"))
	}
	if name := n.Own("discriminator"); name.Is(String) {
		n.Set("discriminator", object(Entry{"propertyName", name}))
	}
}

// upgradeParameter moves what describes the value of a parameter or header into a schema.
func upgradeParameter(n *Node) {
	if n.Kind != Object || n.Target != nil || n.Own("schema") != nil {
		return
	}
	format, value := n.take("collectionFormat").String(), &Node{Pos: n.Pos, Kind: Object}
	n.Set("example", n.take("x-example"))
	n.remove(func(e Entry) bool {
		stays := slices.Contains([]string{"name", "in", "description", "required", "allowEmptyValue", "example", "deprecated"}, e.Key) ||
			strings.HasPrefix(e.Key, "x-") && e.Key != "x-nullable" && !strings.HasPrefix(e.Key, "x-enum")
		if !stays {
			value.Set(e.Key, e.Value)
		}
		return !stays
	})
	upgradeSchema(value)
	n.Set("schema", value)
	if value.Str("type") != "array" {
		return
	}
	style := ""
	if in := n.Str("in"); in == "query" || in == "formData" {
		style = map[string]string{"ssv": "spaceDelimited", "pipes": "pipeDelimited"}[format]
		n.Set("style", Text(cmp.Or(style, "form")))
		n.Set("explode", boolean(format == "multi"))
	}
	if style == "" && slices.Contains([]string{"ssv", "tsv", "pipes"}, format) {
		n.Set(CollectionFormat, Text(format))
	}
}

// CollectionFormat is the key that keeps a separator of Swagger's for which OpenAPI 3 has no style.
const CollectionFormat = "x-collectionFormat"

func isBody(e Entry) bool { return e.Value.Str("in") == "body" || e.Value.Str("in") == "formData" }

// upgradeBody returns the request body that body or formData parameters add up to, or nil.
func upgradeBody(parameters []*Node, types []string) *Node {
	body, form, encoding, required := object(), object(Entry{"type", Text("object")}), object(), &Node{Kind: Array}
	formType := "application/x-www-form-urlencoded"
	for _, p := range parameters {
		switch name := p.Str("name"); p.Str("in") {
		case "body":
			body.Pos = p.Pos
			for _, key := range []string{"description", "required", internalKey} {
				body.Set(key, p.Get(key))
			}
			body.Set("content", content(p.Get("schema"), types))
			for _, e := range body.Own("content").All() {
				e.Value.Set("example", p.Get("x-examples").Own(e.Key))
			}
			return body
		case "formData":
			property := object(slices.Clone(p.Get("schema").All())...)
			for _, key := range []string{"description", "example", "deprecated", internalKey} {
				property.Set(key, p.Get(key))
			}
			form.ensure("properties").Set(name, property)
			if p.Get("required").True() {
				required.Append(Text(name))
				form.Set("required", required)
				body.Set("required", boolean(true))
			}
			if p.Get("style") != nil {
				encoding.Set(name, object(Entry{"style", p.Get("style")}, Entry{"explode", cmp.Or(p.Get("explode"), boolean(true))}))
				encoding.Own(name).Set(CollectionFormat, p.Get(CollectionFormat))
			}
			if property.Str("format") == "binary" {
				formType = "multipart/form-data"
			}
		}
	}
	if form.Own("properties") == nil {
		return nil
	}
	if types = slices.DeleteFunc(types, func(t string) bool { return !strings.Contains(t, "form") }); len(types) == 0 {
		types = []string{formType}
	}
	body.Set("content", content(form, types))
	if len(encoding.Entries) > 0 {
		body.Own("content").First().Set("encoding", encoding)
	}
	return body
}

func content(value *Node, types []string) *Node {
	if len(types) == 0 {
		types = []string{"application/json"}
	}
	byType := object()
	for _, mediaType := range types {
		byType.ensure(mediaType).Set("schema", value)
	}
	return byType
}

// responsesIn returns responses upgraded with media types of their own. Those with a body are
// copied, since other operations may share them.
func responsesIn(types []string, responses *Node, copied map[*Node]bool) *Node {
	if responses == nil {
		return nil
	}
	own := &Node{Pos: responses.Pos, Kind: Object, role: responses.role}
	for _, e := range responses.Entries {
		if shared := e.Value.Resolved(); shared.role == response && shared.Own("schema") != nil {
			answer := &Node{Pos: e.Value.Pos, Kind: Object, Entries: slices.Concat(shared.Entries, e.Value.Entries), role: response}
			answer.dropRepeats()
			answer.take("$ref")
			upgradeResponse(answer, types)
			e.Value, copied[shared] = answer, true
		}
		own.Entries = append(own.Entries, e)
	}
	return own
}

func upgradeResponse(n *Node, types []string) {
	if value := n.take("schema"); value != nil {
		n.Set("content", content(value, types))
	}
	for _, e := range n.take("examples").All() {
		n.ensure("content").ensure(e.Key).Set("example", e.Value)
	}
}

func upgradeScheme(n *Node) {
	switch n.Own("type").String() {
	case "basic":
		n.Set("type", Text("http"))
		n.Set("scheme", Text("basic"))
	case "oauth2":
		name := n.take("flow").String()
		flow := n.ensure("flows").ensure(cmp.Or(map[string]string{"application": "clientCredentials", "accessCode": "authorizationCode"}[name], name))
		flow.Set("authorizationUrl", n.take("authorizationUrl"))
		flow.Set("tokenUrl", n.take("tokenUrl"))
		flow.Set("scopes", cmp.Or(n.take("scopes"), object()))
	}
}
