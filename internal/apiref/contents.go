package apiref

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sitegen/internal/apiref/call"
	"sitegen/internal/apiref/spec"
)

const schemasFolder = "schemas"

// contents holds the names of a reference's pages. Each follows from the name of its subject alone,
// but for a number after the later of two that would be the same.
type contents struct {
	groups      []*group
	byTag       map[string]*group
	operations  map[*spec.Operation]string
	byID        map[string]*spec.Operation // also by label
	schemaPages map[string]string
}

// A group is a tag with its operations.
type group struct {
	name, folder string
	tag          *spec.Node // nil if the spec does not describe it
	operations   []*spec.Operation
}

func (g *group) title() string { return cmp.Or(g.tag.Str("x-displayName"), g.name) }
func (g *group) page() string  { return g.folder + "/index.md" }

func arrange(s *spec.Spec) *contents {
	c := &contents{
		byTag: map[string]*group{}, operations: map[*spec.Operation]string{},
		byID: map[string]*spec.Operation{}, schemaPages: map[string]string{},
	}
	for _, e := range s.Root.Get("x-tagGroups").All() {
		for _, name := range e.Value.Get("tags").Strings() {
			c.group(name)
		}
	}
	for _, e := range s.Root.Get("tags").All() {
		c.group(e.Value.Str("name")).tag = e.Value
	}
	for _, op := range s.Operations {
		for _, name := range tagsOf(op) {
			if g := c.group(name); !slices.Contains(g.operations[max(0, len(g.operations)-1):], op) {
				g.operations = append(g.operations, op)
			}
		}
	}
	// A tag with no operation is a page only if it has something to say.
	c.groups = slices.DeleteFunc(c.groups, func(g *group) bool { return g.operations == nil && g.tag.Str("description") == "" })

	taken := spec.Names{schemasFolder: 1, "overview": 1, "index": 1, "readme": 1, "404": 1}
	claim := func(folder, name string) string {
		taken[folder+"/index"], taken[folder+"/readme"] = max(1, taken[folder+"/index"]), max(1, taken[folder+"/readme"])
		return taken.Claim(folder+"/"+slug(name)) + ".md"
	}
	for _, g := range c.groups {
		g.folder = taken.Claim(slug(g.name))
	}
	for _, op := range s.Operations {
		id := op.Str("operationId")
		name := op.Label()
		if op.Webhook {
			name = op.Path
		}
		folder := c.byTag[tagsOf(op)[0]].folder
		if name = cmp.Or(id, name); strings.HasPrefix(id, folder+"/") {
			name = id[len(folder):]
		}
		c.operations[op] = claim(folder, name)
		for _, key := range nonEmpty(id, op.Label()) {
			c.byID[key] = cmp.Or(c.byID[key], op)
		}
	}
	for _, e := range s.Schemas() {
		c.schemaPages[e.Key] = claim(schemasFolder, e.Key)
	}
	return c
}

func (c *contents) group(name string) *group {
	if c.byTag[name] == nil {
		c.byTag[name] = &group{name: name}
		c.groups = append(c.groups, c.byTag[name])
	}
	return c.byTag[name]
}

// tagsOf returns the groups that list an operation; its page is in the first.
// Without tags, that is the first word of its path that says something.
func tagsOf(op *spec.Operation) []string {
	tags := slices.DeleteFunc(op.Get("tags").Strings(), func(tag string) bool { return strings.TrimSpace(tag) == "" })
	if op.Webhook {
		return append([]string{"Webhooks"}, tags...)
	}
	if len(tags) > 0 {
		return tags
	}
	for segment := range strings.SplitSeq(op.Route(), "/") {
		segment, _, _ = strings.Cut(segment, "{")
		if len(call.Words(segment)) > 0 && segment != "api" && strings.Trim(segment, "v0123456789.") != "" {
			return []string{sentence(segment)}
		}
	}
	return []string{"Operations"}
}

func slug(name string) string {
	letters := []rune(strings.ToLower(strings.Join(call.Words(norm.NFC.String(name)), "-")))
	for len(string(letters)) > 150 { // file names end at 255 bytes
		letters = letters[:min(150, len(letters)-1)]
	}
	return cmp.Or(strings.TrimSuffix(string(letters), "-"), "page")
}

// sentence returns a name such as "listHTTPRoutes" as "List HTTP routes".
func sentence(name string) string {
	words := call.Words(name)
	for i, word := range words {
		if letters := []rune(word); i == 0 {
			words[i] = strings.ToUpper(string(letters[:1])) + string(letters[1:])
		} else if rest := string(letters[1:]); rest == strings.ToLower(rest) && rest != "s" || len(letters) == 1 {
			words[i] = strings.ToLower(word)
		}
	}
	return strings.Join(words, " ")
}

// anchored returns the page for an anchor of a one-page reference, as Redoc and Swagger UI spell them, or "".
func (g *generator) anchored(fragment string) string {
	if plain, err := url.PathUnescape(fragment); err == nil {
		fragment = plain
	}
	keys := strings.Split(strings.Trim(fragment, "/"), "/")
	last := keys[len(keys)-1]
	switch {
	case slices.Contains([]string{"components", "definitions", "schema", "schemas"}, keys[0]):
		return g.schemaPages[last]
	case keys[0] == "section":
		anchor := strings.ToLower(last)
		return g.Overview + when(hasHeading(g.spec.Root.Get("info").Str("description"), anchor), "#"+anchor)
	case g.byID[spec.LabelAt(fragment)] != nil:
		return g.operations[g.byID[spec.LabelAt(fragment)]]
	case g.byID[last] != nil && (keys[0] != "tag" || len(keys) > 2):
		return g.operations[g.byID[last]]
	}
	name := keys[min(1, len(keys)-1)]
	if tag := cmp.Or(g.byTag[name], g.byTag[strings.ReplaceAll(name, "-", " ")]); tag != nil && tag.folder != "" {
		return tag.page()
	}
	return ""
}
