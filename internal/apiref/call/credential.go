package call

import (
	"slices"
	"strings"

	"sitegen/internal/apiref/spec"
)

// A Credential is what a security scheme adds to a request.
type Credential struct {
	In       string `json:"in"` // header, query, cookie or basic
	Name     string `json:"name"`
	Prefix   string `json:"prefix,omitempty"`
	Variable string `json:"-"` // the environment variable that examples take it from
}

// Credentials returns what one security requirement adds to a request.
func Credentials(requirement, schemes *spec.Node) (credentials []Credential) {
	taken := spec.Names{}
	for _, e := range requirement.All() {
		scheme := schemes.Get(e.Key)
		c := Credential{In: "header", Name: "Authorization", Prefix: "Bearer ", Variable: "ACCESS_TOKEN"}
		switch kind, name := scheme.Str("type"), printable(scheme.Str("scheme")); {
		case kind == "apiKey":
			c = Credential{In: scheme.Str("in"), Name: scheme.Str("name"), Variable: "API_KEY"}
		case kind == "http" && strings.EqualFold(name, "basic"):
			c.In, c.Prefix = "basic", "Basic "
		case kind == "http" && name != "" && !strings.EqualFold(name, "bearer"):
			c.Prefix = name + " "
		case kind == "mutualTLS" || kind == "":
			continue
		}
		// A request has room for one Authorization header, whatever the spec asks.
		if strings.EqualFold(c.Name, "Authorization") && slices.ContainsFunc(credentials, func(o Credential) bool { return strings.EqualFold(o.Name, c.Name) }) {
			continue
		}
		c.Variable = strings.ReplaceAll(taken.Claim(c.Variable), "-", "_")
		credentials = append(credentials, c)
	}
	return credentials
}
