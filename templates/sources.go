package templates

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"html/template"
	"io"
	"io/fs"
	"path"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"sitegen/internal/diag"
)

//go:embed *.html css js words
var embedded embed.FS

const (
	ownFolder = "templates"
	maxSize   = 16 << 20
)

// builtIn returns the names of the theme's files that match a pattern, sorted.
func builtIn(pattern string) []string {
	names, _ := fs.Glob(embedded, pattern)
	return names
}

// source returns a file of the theme, and whether the site has put another in its place.
func (t *theme) source(name string) (text []byte, own bool) {
	text, _ = embedded.ReadFile(name)
	pos := diag.Pos{File: path.Join(ownFolder, name)}
	if !t.tree.IsFile(pos.File) {
		return text, false
	}
	replacement, err := t.tree.ReadText(pos.File, maxSize)
	switch {
	case err != nil:
		t.problems.Add(diag.New(diag.Mistake, pos, "cannot be read: %v", err))
	case path.Ext(name) == ".html" && bytes.Contains(replacement, []byte("{%")):
		// A repository's templates folder may well belong to its Flask or Django application.
		t.problems.Add(diag.New(diag.Warning, pos, "is not used: {%% is Jinja or Liquid, and the theme takes Go templates"))
	default:
		return replacement, !bytes.Equal(replacement, text)
	}
	return text, false
}

func (t *theme) parseTemplates() {
	t.templates = template.New("").Option("missingkey=error")
	names := builtIn("*.html")
	for _, name := range names {
		text, own := t.source(name)
		t.replaced = t.replaced || own && name == "page.html"
		t.inputs.add(string(text))
		if _, err := t.templates.New(name).Parse(string(text)); err != nil {
			t.problems.Add(templateProblem(name, err))
		}
	}
	entries, _ := t.tree.ReadDir(ownFolder)
	for _, entry := range entries {
		stem, isHTML := strings.CutSuffix(entry.Name(), ".html")
		if near := diag.Nearest(entry.Name(), names); isHTML && near != "" && near != entry.Name() &&
			diag.Nearest(stem, []string{strings.TrimSuffix(near, ".html")}) != "" {
			pos := diag.Pos{File: path.Join(ownFolder, entry.Name())}
			t.problems.Add(diag.New(diag.Warning, pos, "replaces no template").WithHint(diag.DidYouMean(entry.Name(), names)))
		}
	}
}

// execute runs a template, and reports its mistake if it has one.
func (t *theme) execute(w io.Writer, name string, data any) {
	if err := t.templates.ExecuteTemplate(w, name, data); err != nil {
		t.problems.Add(templateProblem(name, err))
	}
}

func (t *theme) render(name string, data any) template.HTML {
	var out strings.Builder
	t.execute(&out, name, data)
	return template.HTML(strings.TrimSpace(out.String()))
}

// templateData returns the types whose fields a template can name.
func templateData() []reflect.Type {
	return []reflect.Type{
		reflect.TypeFor[siteData](), reflect.TypeFor[pageData](), reflect.TypeFor[redirectData](),
		reflect.TypeFor[link](), reflect.TypeFor[field](), reflect.TypeFor[door](), reflect.TypeFor[siteLanguage](),
	}
}

// templateProblem words an error of the template packages, which keep its line only in their text.
func templateProblem(name string, err error) diag.Problem {
	problem := diag.New(diag.Mistake, diag.Pos{File: path.Join(ownFolder, name)}, "%v", err)
	wording := regexp.MustCompile(`(?s)^(?:html/)?template: ?(?:(\w+\.html)|[^:]+):(?:(\d+):)?(?:\d+:)? (?:executing "[^"]*" at )?(.*)`)
	if parts := wording.FindStringSubmatch(problem.Msg); parts != nil {
		problem.Line, _ = strconv.Atoi(parts[2])
		problem.File, problem.Msg = path.Join(ownFolder, cmp.Or(parts[1], name)), parts[3]
	}
	if escaping, ok := errors.AsType[*template.Error](err); ok && escaping.ErrorCode == template.ErrEndContext {
		problem.Msg = "ends inside a tag, attribute, comment, script or style that is not closed"
	}
	for _, dataType := range templateData() {
		before, found := strings.CutSuffix(strings.ReplaceAll(problem.Msg, "*", ""), " in type "+dataType.String())
		if !found {
			continue
		}
		var known []string
		for field := range dataType.Fields() {
			known = append(known, field.Name)
		}
		unknown := before[strings.LastIndex(before, " ")+1:]
		problem.Msg, problem.Hint = "unknown field ."+unknown, diag.Suggest(unknown, "fields here", known)
	}
	return problem
}
