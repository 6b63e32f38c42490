package conform

import (
	"cmp"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sitegen/internal/apiref/spec"
	"sitegen/internal/diag"
	"sitegen/internal/source"
)

func load(t *testing.T, text string) *spec.Spec {
	t.Helper()
	dir := t.TempDir()
	_ = os.WriteFile(filepath.Join(dir, "spec.yaml"), []byte("openapi: 3.1.0\n"+text), 0o666)
	tree, _ := source.Open(dir)
	s, _, problems := spec.Load(tree, "spec.yaml", diag.Pos{})
	if s == nil {
		t.Fatal(problems)
	}
	return s
}

func TestMatch(t *testing.T) {
	router := NewRouter(load(t, `
servers: [{url: "https://API.example.com:443/v1/"}, {url: /next}]
paths:
  /pets/{id}: {get: {}}
  /pets/{id}.json: {get: {}}
  /pets/mine: {get: {}}
  /pets/mine?all=true: {get: {}}
  /{kind}/mine: {get: {}}
  /café: {get: {servers: [{url: "http://[::1]:8"}]}}
`))
	for address, want := range map[string]string{
		"https://api.example.com/v1/pets/a%2Fb":         "own /pets/{id}",
		"https://api.example.com/v1/pets/1.json":        "own /pets/{id}.json",
		"https://api.example.com/v1/pets/mine?x=1":      "own /pets/mine",
		"https://api.example.com/v1/pets/mine?all=true": "own /pets/mine?all=true",
		"https://api.example.com/v1/toys/mine":          "own /{kind}/mine",
		"http://127.0.0.1:9/v1/pets/1":                  "/pets/{id}",
		"http://127.0.0.1:9/next/pets/1":                "/pets/{id}",
		"http://[::1]:8/caf%C3%A9":                      "own /café",
		"https://api.example.com/pets/1":                "",
		"https://api.example.com/v1/pets/":              "",
	} {
		u, _ := url.Parse(address)
		got := ""
		if op, own := router.Match("GET", u); own {
			got = "own " + op.Path
		} else if op != nil {
			got = op.Path
		}
		if got != want {
			t.Errorf("%s matches %q, want %q", address, got, want)
		}
	}
}

func TestCheck(t *testing.T) {
	const components = `
components:
  schemas:
    Pet: {oneOf: [{$ref: "#/components/schemas/Cat"}, {$ref: "#/components/schemas/Dog"}], discriminator: {propertyName: kind}}
    Cat: {allOf: [{$ref: "#/components/schemas/Pet"}, {properties: {kind: {const: cat}, lives: {type: integer}}}]}
    Dog: {properties: {kind: {enum: [dog]}}, required: [bark]}
    Login: {properties: {pin: {writeOnly: true}}}
    Tree: {$recursiveAnchor: true, properties: {n: {type: integer}, next: {$recursiveRef: "#"}}}
`
	for _, c := range []struct{ schema, mediaType, body, want string }{
		{schema: `{$ref: "#/components/schemas/Pet"}`, body: `{"kind": "cat", "lives": 9}`},
		{schema: `{$ref: "#/components/schemas/Pet"}`, body: `{"kind": "cat", "lives": "9"}`, want: "$.lives: got string, want integer"},
		{schema: `{$ref: "#/components/schemas/Pet"}`, body: `{"kind": "dog"}`, want: "$: missing property 'bark'"},
		{schema: `{$ref: "#/components/schemas/Pet"}`, body: `{"kind": "eel"}`, want: "$: fits none of the alternatives"},
		{schema: `{$ref: "#/components/schemas/Tree"}`, body: `{"next": {"n": true}}`, want: "$.next.n: got boolean, want integer"},
		{schema: `{allOf: [{$ref: "#/components/schemas/Login"}], required: [pin]}`, body: `{}`},
		{schema: `{allOf: [{$ref: "#/components/schemas/Login"}, {required: [pin]}]}`, body: `{}`},
		{schema: `{$ref: "#/components/schemas/Login"}`, body: `{"pin": 1}`, want: "$.pin: must not be in a response"},
		{schema: `{allOf: [{type: object}], nullable: true}`, body: `null`},
		{schema: `{type: string}`, body: `null`, want: "$: got null, want string"},
		{schema: `{minimum: 1, exclusiveMinimum: true}`, body: `1`, want: "$: exclusiveMinimum: got 1, want 1"},
		{schema: `{enum: [9007199254740993]}`, body: `9007199254740992`, want: "$: value must be 9007199254740993"},
		{schema: `{maxItems: 1.0}`, body: `[1, 2]`, want: "$: maxItems: got 2, want 1"},
		{schema: `{format: date-time}`, body: `"s3cret"`, want: "$: not a valid date-time"},
		{schema: `{pattern: "^a"}`, body: `"s3cret"`, want: "$: does not match ^a"},
		{schema: `{type: int, required: true, minLength: -1, enum: x, pattern: "(?!a)"}`, body: `"a"`},
		{schema: `{}`, body: `{"a"`, want: "the body is not JSON"},
		{schema: `{}`, mediaType: "text/html", want: "the media type is text/html, and the spec has application/json"},
	} {
		s := load(t, "paths: {/: {get: {responses: {2XX: {content: {application/json: {schema: "+c.schema+"}}}}}}}"+components)
		answer := Answer{Status: 200, Header: http.Header{"Content-Type": {cmp.Or(c.mediaType, "Application/JSON; charset=utf-8")}}, Body: []byte(c.body)}
		got := strings.Join(NewChecker(s).Check(s.Operations[0], answer), "\n")
		if strings.TrimPrefix(got, "in the body, ") != c.want {
			t.Errorf("%s against %s:\n got %s\nwant %s", c.body, c.schema, got, c.want)
		}
	}
}
