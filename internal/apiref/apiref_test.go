package apiref

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sitegen/internal/apiref/conform"
	"sitegen/internal/apiref/schema"
	"sitegen/internal/apiref/spec"
	"sitegen/internal/diag"
	"sitegen/internal/markdown"
	"sitegen/internal/source"
	"sitegen/internal/testenv"
	"sitegen/measure/curl"
)

func load(t testing.TB, path string) *spec.Spec {
	tree, err := source.Open(filepath.Dir(path))
	if err != nil {
		t.Fatal(err)
	}
	s, _, _ := spec.Load(tree, filepath.Base(path), diag.Pos{})
	return s
}

func generate(s *spec.Spec) *Reference {
	return Generate(s, Options{Overview: "index.md", Link: func(string, diag.Pos) string { return "" }})
}

func eachSharedSpec(t *testing.T, test func(*testing.T, *spec.Spec)) {
	for _, name := range []string{"museum-3.1.yaml", "petstore-3.0.yaml", "netlify-2.0.yaml", "openai-3.1.yaml", "starter/openapi.yaml"} {
		t.Run(name, func(t *testing.T) { test(t, load(t, testenv.Shared(t, "openapi/"+name))) })
	}
}

// checkCurl reads the curl line of an operation's page as a probe would be read.
func checkCurl(t *testing.T, page Page) *curl.Hop {
	t.Helper()
	_, rest, _ := strings.Cut(string(page.Text), "`sh [curl]\n")
	line, _, _ := strings.Cut(rest, "`js [JavaScript]\n")
	line = strings.TrimRight(line, "`\n")
	script, problems := curl.Parse(diag.Pos{}, line)
	if len(problems) > 0 || len(script.Statements) != 1 {
		t.Fatalf("%s\n%v", line, problems)
	}
	command, err := script.Statements[0].Command(curl.Scope{ReadFile: func(string) ([]byte, error) { return []byte("x"), nil }})
	if err != nil {
		t.Fatalf("%s\n%v", line, err)
	}
	request, err := command.Request(curl.Values{"API_KEY": "k", "ACCESS_TOKEN": "t"})
	if err != nil {
		t.Fatalf("%s\n%v", line, err)
	}
	return request
}

func TestCurlLinesCallTheirOperations(t *testing.T) {
	eachSharedSpec(t, func(t *testing.T, s *spec.Spec) {
		ref := generate(s)
		for _, page := range ref.Pages {
			if op := page.Operation; op != nil && !op.Webhook {
				request := checkCurl(t, page)
				sent, _ := http.NewRequest(request.Method, request.URL.String(), nil)
				shape := func(op *spec.Operation) string { return spec.ExpandPath(op.Label(), func(string) string { return "" }) }
				if got, _ := ref.Router().Match(sent.Method, sent.URL); got == nil || shape(got) != shape(op) {
					t.Errorf("%s: the example calls %s %s", op.Label(), sent.Method, sent.URL)
				}
			}
		}
	})
}

// dropExamples leaves a schema nothing to copy, since the spec's own examples need not fit it.
func dropExamples(n *spec.Node, inProperties bool) {
	for i, e := range n.Entries {
		if !inProperties && (e.Key == "example" || e.Key == "examples" || e.Key == "default") {
			n.Entries[i].Key = "x-dropped"
		} else {
			dropExamples(e.Value, !inProperties && e.Key == "properties")
		}
	}
}

func TestMadeExamplesFitTheirSchemas(t *testing.T) {
	eachSharedSpec(t, func(t *testing.T, s *spec.Spec) {
		dropExamples(s.Root.Get("components"), false)
		schemas := schema.NewReader(s)
		checker, misfits := conform.NewChecker(s), []string{}
		for _, e := range s.Schemas() {
			op := &spec.Operation{Node: spec.DecodeJSON("", []byte(`{"responses": {"200": {"content": {"application/json": {}}}}}`))}
			op.Get("responses").First().Get("content").First().Set("schema", e.Value)
			body := schemas.View(e.Value).Make("", schema.Response).JSON()
			answer := conform.Answer{Status: 200, Header: http.Header{"Content-Type": {"application/json"}}, Body: []byte(body)}
			if departures := checker.Check(op, answer); departures != nil {
				misfits = append(misfits, e.Key+": "+departures[0])
			}
		}
		// A few real schemas contradict themselves.
		if len(misfits)*100 > len(s.Schemas())*3 {
			t.Errorf("%d of %d do not fit:\n%s", len(misfits), len(s.Schemas()), strings.Join(misfits, "\n"))
		}
	})
}

// FuzzSpec checks that any spec that loads gives sound pages, and a bundle that loads again.
func FuzzSpec(f *testing.F) {
	seeds, _ := filepath.Glob("testdata/*.yaml")
	for _, seed := range seeds {
		text, _ := os.ReadFile(seed)
		f.Add(text)
	}
	parser, path := markdown.NewParser(markdown.Options{}), filepath.Join(f.TempDir(), "spec.yaml")
	f.Fuzz(func(t *testing.T, text []byte) {
		_ = os.WriteFile(path, text, 0o666)
		s := load(t, path)
		if s == nil {
			return
		}
		ref := generate(s)
		ref.Router()
		for _, page := range ref.Pages {
			doc, problems := parser.Parse(markdown.Input{File: page.Name, Text: page.Text, Generated: true})
			if len(problems) > 0 || len(doc.Slots) != len(page.Slots) || doc.Probes != nil {
				t.Fatalf("%d slots for %d, %v in:\n%s", len(doc.Slots), len(page.Slots), problems, page.Text)
			}
			if op := page.Operation; op != nil && !op.Webhook {
				checkCurl(t, page)
			}
		}
		_ = os.WriteFile(path, []byte(s.Root.JSON()), 0o666)
		if again := load(t, path); again == nil || len(again.Operations) != len(s.Operations) {
			t.Fatalf("the bundle does not load again:\n%s", s.Root.JSON())
		}
	})
}

// TestOddSpecs puts a value of each wrong kind in each place of a spec.
func TestOddSpecs(t *testing.T) {
	seeds, _ := filepath.Glob("testdata/*.yaml")
	path := filepath.Join(t.TempDir(), "spec.json")
	for _, seed := range seeds {
		text, _ := os.ReadFile(seed)
		root, _ := spec.Decode(seed, text)
		var vary func(n *spec.Node)
		vary = func(n *spec.Node) {
			for i, e := range n.Entries {
				for _, odd := range []string{`null`, `[[], "x"]`, `{"$ref": "#"}`} {
					n.Entries[i].Value = spec.DecodeJSON("", []byte(odd))
					_ = os.WriteFile(path, []byte(root.JSON()), 0o666)
					if s := load(t, path); s != nil && len(generate(s).Pages) <= len(s.Operations) {
						t.Errorf("%s with %s at line %d lacks pages", seed, odd, e.Value.Line)
					}
				}
				n.Entries[i].Value = e.Value
				vary(e.Value)
			}
		}
		vary(root)
	}
}
