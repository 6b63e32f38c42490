// Package call makes an example call of an operation, and writes it for curl, JavaScript and Python.
package call

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"sitegen/internal/apiref/schema"
	"sitegen/internal/apiref/spec"
)

// A Call is a request with an operation's required parameters, its credentials and a body.
type Call struct {
	Method   string
	URL      string // like Headers' values, it may hold variables
	Headers  []Pair
	Basic    bool // signed in with the variables User and Password
	Body     Body
	Invented bool // some value is made from a schema, for want of an example
}

// A Pair is a header, or a part of a query or a form.
type Pair struct {
	Name  string
	Value string
	File  bool   // Value names a file to send
	Type  string // of a part of a multipart form, if the spec names one
}

// The variables of basic authentication.
const (
	User     = "API_USER"
	Password = "API_PASSWORD"
)

// mark stands on both sides of an environment variable's name. No text from a spec holds it.
const mark = "\x00"

// New returns the call of an operation at an absolute server address.
func New(schemas *schema.Reader, op *spec.Operation, server string, credentials []Credential) *Call {
	c := &Call{Method: op.Method}
	var query, cookies []string
	if _, fixed, ok := strings.Cut(strings.Split(op.Path, "#")[0], "?"); ok && fixed != "" && !strings.Contains(fixed, "{") {
		query = append(query, escapeTyped(fixed))
	}
	for _, credential := range credentials {
		value := credential.Prefix + mark + credential.Variable + mark
		switch credential.In {
		case "basic":
			c.Basic = true
		case "query":
			query = append(query, escape(credential.Name)+"="+value)
		case "cookie":
			cookies = append(cookies, escape(credential.Name)+"="+value)
		default:
			c.setHeader(credential.Name, value)
		}
	}
	inPath := map[string]string{}
	for _, node := range op.Parameters {
		p := ReadParameter(schemas, node)
		if !p.Required || slices.ContainsFunc(credentials, func(c Credential) bool { return c.In == p.In && strings.EqualFold(c.Name, p.Name) }) {
			continue
		}
		c.Invented = c.Invented || p.Invented
		switch p.In {
		case "path":
			inPath[p.Name] = p.pathText()
		case "query":
			query = append(query, p.encoded()...)
		case "cookie":
			cookies = append(cookies, p.encoded()...)
		case "header":
			c.setHeader(p.Name, p.joined(printable))
		}
	}
	route := spec.ExpandPath(op.Route(), func(name string) string {
		c.Invented = c.Invented || inPath[name] == ""
		return cmp.Or(inPath[name], escape(placeholder(name)))
	})
	c.URL = escapeTyped(server + route)
	if query != nil {
		c.URL += "?" + strings.Join(query, "&")
	}
	if cookies != nil {
		c.setHeader("Cookie", strings.Join(cookies, "; "))
	}
	if accept := Accept(op); accept != "" {
		c.setHeader("Accept", accept)
	}
	if op.Method != "GET" && op.Method != "HEAD" || op.Get("requestBody").Get("required").True() {
		c.Body = readBody(schemas, op.Get("requestBody"))
		c.Invented = c.Invented || c.Body.invented
		if c.Body.Type != "" && !c.Body.Multipart {
			c.setHeader("Content-Type", c.Body.Type)
		}
	}
	return c
}

// Accept returns the media type to ask for, if the operation's success comes in several.
func Accept(op *spec.Operation) string {
	for _, e := range op.Get("responses").All() {
		if content := e.Value.Get("content"); strings.HasPrefix(e.Key, "2") && len(content.All()) > 1 {
			return printable(spec.Preferred(content).Key)
		}
	}
	return ""
}

func (c *Call) setHeader(name, value string) {
	name = strings.Map(func(r rune) rune {
		if r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) {
			return -1
		}
		return r
	}, name)
	if name != "" && !slices.ContainsFunc(c.Headers, func(h Pair) bool { return strings.EqualFold(h.Name, name) }) {
		c.Headers = append(c.Headers, Pair{Name: name, Value: value})
	}
}

func printable(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}

func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// escapeTyped escapes what cannot stand in an address, or would be a glob to curl, and keeps the rest.
func escapeTyped(address string) string {
	var out strings.Builder
	for i, r := range address {
		isEscape := r == '%' && len(address) > i+2 && strings.Trim(address[i+1:i+3], "0123456789abcdefABCDEF") == ""
		inHost := strings.Count(address[:i], "/") == 2 && strings.ContainsRune("[]", r)
		if !isEscape && !inHost && (r <= ' ' || r > '~' || strings.ContainsRune("\"#%<>[\\]^`{|}", r)) {
			out.WriteString(escape(string(r)))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Words splits a name such as "listHTTPRoutes" or "pet_id" into its words.
func Words(name string) (words []string) {
	for _, field := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }) {
		letters, start := []rune(field), 0
		for i := 1; i < len(letters); i++ {
			startsWord := i+2 < len(letters) && unicode.IsLower(letters[i+1]) && unicode.IsLower(letters[i+2]) && i-start > 1
			if unicode.IsUpper(letters[i]) && (!unicode.IsUpper(letters[i-1]) || startsWord) {
				words, start = append(words, string(letters[start:i])), i
			}
		}
		words = append(words, string(letters[start:]))
	}
	return words
}

func placeholder(name string) string {
	return cmp.Or(strings.ToUpper(strings.Join(Words(name), "_")), "VALUE")
}
