package apiref

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sitegen/internal/apiref/schema"
	"sitegen/internal/apiref/spec"
	"sitegen/internal/mdtext"
)

// listedSchemas is the most schemas that the navigation lists one by one.
const listedSchemas = 100

func (g *generator) title() string {
	return cmp.Or(oneLine(g.spec.Root.Get("info").Str("title")), "API reference")
}

func (g *generator) overviewPage() Page {
	root, info := g.spec.Root, g.spec.Root.Get("info")
	w := g.newPage(g.Overview, info, frontMatter{
		title:       g.title(),
		description: cmp.Or(info.Str("summary"), g.prose.Summary(info.Str("description")), "The operations and schemas of "+g.title()+"."),
	})
	w.block(w.slot(Slot{Kind: Opening}), words(when(info.Str("version") != "", "Version "+mdtext.Code(info.Str("version"))+"."),
		"The spec: "+w.link(SpecFile, SpecFile)+"."), mdtext.Escape(info.Str("summary")), w.describe(info.Get("description"), 2))
	w.externalDocs(root)
	w.servers(root.Get("servers"))
	w.authentication()

	var rows [][]string
	for _, group := range g.groups {
		about := mdtext.Escape(g.prose.Summary(group.tag.Str("description")))
		rows = append(rows, []string{w.link(group.title(), group.page()), about, strconv.Itoa(len(group.operations))})
	}
	w.block(when(rows != nil, "## Operations"))
	w.table([]string{"Group", "About", "Operations"}, rows)
	w.block(when(len(g.schemaPages) > 0, "The types that they share are under "+w.link("Schemas", schemasFolder+"/index.md")+"."))
	w.about(info)
	return w.done()
}

func (w *writer) about(info *spec.Node) {
	contact, license := info.Get("contact"), info.Get("license")
	name, site, email := contact.Str("name"), contact.Str("url"), contact.Str("email")
	about := nonEmpty(
		when(site+email+name != "", "- Contact: "+words(
			when(site == "", mdtext.Escape(name)), when(site != "", outsideLink(cmp.Or(name, site), site)), when(site != "" && email != "", "or"),
			when(email != "", outsideLink(email, "mailto:"+email)))),
		when(license.Str("name") != "", "- License: "+outsideLink(license.Str("name"), license.Str("url"))),
		when(info.Str("termsOfService") != "", "- Terms of service: "+outsideLink(info.Str("termsOfService"), info.Str("termsOfService"))),
	)
	w.block(when(len(about) > 0, "## About"), strings.Join(about, "\n"))
}

func (w *writer) servers(servers *spec.Node) {
	var lines []string
	for _, e := range servers.All() {
		lines = append(lines, w.item("", code(e.Value.Str("url")), e.Value.Get("description")))
		for _, variable := range e.Value.Get("variables").All() {
			values := variable.Value.Get("enum").Strings()
			lines = append(lines, w.item("  ", words(mdtext.Code(variable.Key)+":", when(values != nil, "One of "+codeList(values, ", ")+"."),
				"Default: "+code(variable.Value.Str("default"))+"."), variable.Value.Get("description")))
		}
	}
	w.block(when(lines != nil, "## Servers"), strings.Join(lines, "\n"))
}

func (g *generator) groupPage(group *group, order int) Page {
	w := g.newPage(group.page(), group.tag, frontMatter{
		title: group.title(), order: order + 1,
		description: cmp.Or(g.prose.Summary(group.tag.Str("description")), "The "+group.title()+" operations of "+g.title()+"."),
	})
	w.block(w.slot(Slot{Kind: Opening}), w.describe(group.tag.Get("description"), 2))
	w.externalDocs(group.tag)
	var rows [][]string
	for _, op := range group.operations {
		title, _ := g.titleOf(op)
		rows = append(rows, []string{w.link(title, g.operations[op]) + when(op.Get("deprecated").True(), " (deprecated)"), mdtext.CellCode(op.Label())})
	}
	w.table([]string{"Operation", "Request"}, rows)
	return w.done()
}

func (g *generator) schemaIndex() Page {
	w := g.newPage(schemasFolder+"/index.md", g.spec.Root.Get("components").Get("schemas"), frontMatter{
		title: "Schemas", order: len(g.groups) + 1, description: "The named types in the requests and responses of " + g.title() + ".",
	})
	schemas := slices.SortedStableFunc(slices.Values(g.spec.Schemas()), func(a, b spec.Entry) int {
		return cmp.Compare(g.schemaPages[a.Key], g.schemaPages[b.Key])
	})
	var lines []string
	for _, e := range schemas {
		about := ""
		if len(schemas) <= listedSchemas {
			about = mdtext.Escape(g.prose.Summary(e.Value.Str("description")))
		}
		lines = append(lines, "- "+w.link(e.Key, g.schemaPages[e.Key])+when(about != "", ": "+about))
	}
	w.block(w.slot(Slot{Kind: Opening}), strings.Join(lines, "\n"))
	return w.done()
}

func (g *generator) schemaPage(e spec.Entry) Page {
	v := g.schemas.View(e.Value)
	w := g.newPage(g.schemaPages[e.Key], e.Value, frontMatter{
		title: e.Key, hidden: len(g.schemaPages) > listedSchemas,
		description: cmp.Or(g.prose.Summary(v.Get("description").String()), "The "+e.Key+" schema of "+g.title()+"."),
	})
	w.block(w.slot(Slot{Kind: Opening}), w.remark(v, e.Key), w.describe(v.Get("description"), 2))
	w.externalDocs(e.Value)
	w.block(words("Type:", w.shape(v, 0), flags(v, nil)))
	w.value(v, schema.Either, 0)
	if v.Is("object") || v.Is("array") || v.Choices() != nil {
		w.examples(spec.Entry{Key: "application/json"}, v, schema.Either, "")
	}
	return w.done()
}
