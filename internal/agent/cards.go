package agent

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
)

// identity returns the labels of the site's domain, and a name for the site within it.
func (d *Doors) identity() (labels []string, name string) {
	host := "localhost"
	if u, err := url.Parse(d.origin); err == nil {
		if _, err := netip.ParseAddr(u.Hostname()); err != nil {
			host = cmp.Or(u.Hostname(), host)
		}
	}
	return asciiWords(host, "-"), cmp.Or(strings.Join(asciiWords(d.base, "."), "-"), "docs")
}

// name returns the server's name in the form of MCP's registry: "dev.acme/docs" for https://acme.dev.
func (d *Doors) name() string {
	labels, name := d.identity()
	slices.Reverse(labels)
	return strings.Join(labels, ".") + "/" + name
}

// asciiWords returns the runs of ASCII letters, digits and the characters in also.
func asciiWords(text, also string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !strings.ContainsRune(also, r)
	})
}

func (d *Doors) description() string {
	return "Search and read the documentation of " + d.Index.Title + "."
}

// A serverCard follows the draft SEP-2127, with the capabilities and the tools added.
type serverCard struct {
	Schema       string   `json:"$schema"`
	Name         string   `json:"name"`
	Title        string   `json:"title"`
	Version      string   `json:"version"`
	Description  string   `json:"description"`
	WebsiteURL   string   `json:"websiteUrl"`
	Remotes      []remote `json:"remotes"`
	Capabilities struct {
		Tools     struct{} `json:"tools"`
		Resources struct{} `json:"resources"`
	} `json:"capabilities"`
	Tools []cardTool `json:"tools"`
}

type remote struct {
	Type     string   `json:"type"`
	URL      string   `json:"url"`
	Versions []string `json:"supportedProtocolVersions"`
}

type cardTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	InputSchema any    `json:"inputSchema"`
}

func (d *Doors) serverCard(root string) serverCard {
	card := serverCard{
		Schema: "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json",
		Name:   d.name(), Version: doorsVersion, WebsiteURL: root,
		Title: fmt.Sprintf("%.100s", d.Index.Title), Description: fmt.Sprintf("%.100s", d.description()), // the draft's limits
		Remotes: []remote{{"streamable-http", root + mcpPath, d.versions()}},
	}
	for _, t := range d.tools {
		card.Tools = append(card.Tools, cardTool{t.name, t.description, t.inputSchema()})
	}
	return card
}

type catalog struct {
	SpecVersion string         `json:"specVersion"`
	Entries     []catalogEntry `json:"entries"`
}

type catalogEntry struct {
	Identifier  string `json:"identifier"`
	DisplayName string `json:"displayName"`
	Type        string `json:"type"`
	URL         string `json:"url"`
}

func (d *Doors) catalog(root string) catalog {
	listed := catalog{SpecVersion: "1.0"}
	labels, name := d.identity()
	add := func(protocol, mediaType, path string) {
		urn := fmt.Sprintf("urn:air:%s:%s:%s", strings.Join(labels, "."), protocol, name)
		listed.Entries = append(listed.Entries, catalogEntry{urn, d.Index.Title, mediaType, root + path})
	}
	if d.Index.MCP.Enabled {
		add("mcp", serverCardType, serverCardPath)
	}
	add("a2a", "application/a2a-agent-card+json", agentCardPath)
	return listed
}

// An agentCard is that of A2A 1.0, with the fields in which a client of 0.3 looks for the endpoint.
type agentCard struct {
	*a2a.AgentCard
	URL       string                `json:"url"`
	Protocol  string                `json:"protocolVersion"`
	Transport a2a.TransportProtocol `json:"preferredTransport"`
}

func (d *Doors) agentCard(root string) agentCard {
	modes := []string{"text/plain", jsonType}
	card := &a2a.AgentCard{
		Name: d.Index.Title, Description: d.description() + " " + a2aUsage, Version: doorsVersion, DocumentationURL: root,
		SupportedInterfaces: []*a2a.AgentInterface{a2a.NewAgentInterface(root+a2aPath, a2a.TransportProtocolJSONRPC)},
		DefaultInputModes:   modes, DefaultOutputModes: modes,
	}
	for _, t := range d.tools {
		card.Skills = append(card.Skills, a2a.AgentSkill{
			ID: t.name, Name: t.name, Description: t.description + " Arguments: " + t.usage(), Tags: []string{"documentation"},
			Examples: []string{fmt.Sprintf(`{"skill":%q,%q:"…"}`, t.name, t.params[0].name)},
		})
	}
	return agentCard{card, root + a2aPath, oldA2AVersion, a2a.TransportProtocolJSONRPC}
}
