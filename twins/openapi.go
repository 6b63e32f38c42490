package twins

import (
	"cmp"
	"encoding/json"
	"io"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"sitegen/internal/negotiate"
	"sitegen/internal/output"
	"sitegen/internal/site"
)

// An Operation is one address for programs. It takes GET, unless it is JSONRPC.
type Operation struct {
	ID, Path, Summary string
	MediaType         string             // "" takes it from the path's extension, or else is JSON
	Query             *jsonschema.Schema // an object with a property for each parameter; may be nil
	Result, Failure   reflect.Type       // of the JSON bodies; either may be nil
	JSONRPC           bool

	page       bool // the path holds {page}
	negotiated bool
}

// The parts of OpenAPI 3.1 that are used.
type (
	apiDocument struct {
		OpenAPI string `json:"openapi"`
		Info    struct {
			Title       string `json:"title"`
			Description string `json:"description"`
			Version     string `json:"version"`
		} `json:"info"`
		Servers    []apiServer                        `json:"servers"`
		Security   [0]struct{}                        `json:"security"`
		Paths      map[string]map[string]apiOperation `json:"paths"`
		Components struct {
			Schemas map[string]*jsonschema.Schema `json:"schemas"`
		} `json:"components"`
	}
	apiServer struct {
		URL string `json:"url"`
	}
	apiOperation struct {
		ID         string             `json:"operationId"`
		Summary    string             `json:"summary"`
		Parameters []apiParameter     `json:"parameters,omitempty"`
		Body       *apiBody           `json:"requestBody,omitempty"`
		Responses  map[string]apiBody `json:"responses"`
	}
	apiParameter struct {
		Name        string             `json:"name"`
		In          string             `json:"in"`
		Description string             `json:"description"`
		Required    bool               `json:"required"`
		Schema      *jsonschema.Schema `json:"schema"`
	}
	apiBody struct {
		Description string              `json:"description"`
		Content     map[string]apiMedia `json:"content,omitempty"`
	}
	apiMedia struct {
		Schema *jsonschema.Schema `json:"schema"`
	}
)

const jsonType = "application/json"

// OpenAPI returns openapi.json: the files that any host serves, then the live operations.
func OpenAPI(s *site.Site, live []Operation) output.File {
	return output.File{Path: "openapi.json", Write: func(w io.Writer) error {
		d := &apiDocument{OpenAPI: "3.1.0", Servers: []apiServer{{cmp.Or(s.Origin+s.Base, "/")}}, Paths: map[string]map[string]apiOperation{}}
		d.Info.Title, d.Info.Version = s.Title, "1"
		d.Info.Description = "The addresses at which programs can read this site. None needs a key."
		d.Components.Schemas = map[string]*jsonschema.Schema{}
		for _, operation := range slices.Concat(fileOperations(s), live) {
			d.add(operation)
		}
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(d)
	}}
}

func fileOperations(s *site.Site) []Operation {
	document := reflect.TypeFor[Document]()
	operations := []Operation{
		{ID: "pageMarkdown", Path: "{page}.md", Summary: "A page as Markdown.", page: true},
		{ID: "pageJSON", Path: "{page}.json", Summary: "A page as data.", Result: document, page: true},
		{ID: "llms", Path: "llms.txt", Summary: "An index of the pages, with links to their Markdown."},
		{ID: "llmsFull", Path: "llms-full.txt", Summary: "Every page in one Markdown file."},
		{ID: "navigation", Path: "sitemap.md", Summary: "The navigation, in Markdown."},
		{ID: "sitemap", Path: "sitemap.xml", Summary: "The pages, for crawlers."},
		{ID: "documents", Path: "documents.json", Summary: "Every page with its twins and its hash, to mirror the site.", Result: reflect.TypeFor[Documents]()},
		{ID: "history", Path: "changes.json", Summary: "What changed, and when.", Result: reflect.TypeFor[Changes]()},
		{ID: "feed", Path: "changes.xml", Summary: "The latest changes, as an Atom feed."},
	}
	if s.Config.Host.Negotiates() {
		operations = append(operations, Operation{
			ID: "page", Path: "{page}/", Summary: "A page, in the form that Accept asks for.", Result: document, page: true, negotiated: true,
		})
	}
	return operations
}

func (d *apiDocument) add(op Operation) {
	mediaType, _, _ := strings.Cut(cmp.Or(op.MediaType, negotiate.ContentType(path.Base(op.Path)), jsonType), ";")
	success := d.body("OK", mediaType, op.Result)
	method, described := "get", apiOperation{ID: op.ID, Summary: op.Summary, Responses: map[string]apiBody{"200": success}}
	if op.negotiated {
		for _, form := range []negotiate.Form{negotiate.HTML, negotiate.Markdown, negotiate.Text} {
			success.Content[form.MediaType()] = apiMedia{&jsonschema.Schema{Type: "string"}}
		}
		described.Responses["406"] = apiBody{Description: "Accept allows none of the forms."}
	}
	if op.page {
		described.Parameters = []apiParameter{{
			Name: "page", In: "path", Required: true, Schema: &jsonschema.Schema{Type: "string"},
			Description: "The page's path with its inner slashes, such as guide/setup. documents.json has the exact addresses of every page.",
		}}
		described.Responses["404"] = apiBody{Description: "There is no such page."}
	}
	if op.Query != nil {
		for _, name := range op.Query.PropertyOrder {
			schema := *op.Query.Properties[name]
			description := schema.Description
			schema.Description = ""
			described.Parameters = append(described.Parameters, apiParameter{name, "query", description, slices.Contains(op.Query.Required, name), &schema})
		}
	}
	if op.Failure != nil {
		described.Responses["400"] = d.body("An argument is missing or wrong.", jsonType, op.Failure)
		described.Responses["404"] = d.body("There is no such page or section.", jsonType, op.Failure)
	}
	if op.JSONRPC {
		method, described.Body = "post", new(d.body("A JSON-RPC 2.0 message.", jsonType, nil))
		described.Responses["default"] = apiBody{Description: "A notification was taken (202), or the message was refused."}
	}
	d.Paths["/"+op.Path] = map[string]apiOperation{method: described}
}

// body describes a body, and adds the schema of its Go type to the components.
func (d *apiDocument) body(description, mediaType string, of reflect.Type) apiBody {
	schema := &jsonschema.Schema{Type: "string"}
	if of != nil {
		name := strings.ToUpper(of.Name()[:1]) + of.Name()[1:]
		if schema = (&jsonschema.Schema{Ref: "#/components/schemas/" + name}); d.Components.Schemas[name] == nil {
			d.Components.Schemas[name] = Schema(of)
		}
	} else if strings.HasSuffix(mediaType, "json") {
		schema.Type = "object"
	}
	return apiBody{description, map[string]apiMedia{mediaType: {schema}}}
}

// Schema returns the JSON Schema of a type that sitegen publishes. No list in one is ever null,
// and a later version may add fields.
func Schema(of reflect.Type) *jsonschema.Schema {
	schema, err := jsonschema.ForType(of, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[time.Time](): {Type: "string", Format: "date-time"},
	}})
	if err != nil {
		panic(err) // a type that JSON cannot hold
	}
	var adjust func(*jsonschema.Schema)
	adjust = func(s *jsonschema.Schema) {
		if s.Items != nil {
			s.Type, s.Types = "array", nil
			adjust(s.Items)
		}
		for _, property := range s.Properties {
			s.AdditionalProperties = nil
			adjust(property)
		}
	}
	adjust(schema)
	return schema
}
