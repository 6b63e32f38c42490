package negotiate

import (
	"path"
	"slices"
	"strings"
)

// Fetchers returns the names in a User-Agent that get Markdown where Accept leaves the choice open.
func Fetchers() []string {
	return []string{
		"ChatGPT-User", "GPTBot", "OAI-SearchBot",
		"Claude-User", "ClaudeBot", "Claude-SearchBot",
		"Perplexity-User", "PerplexityBot",
	}
}

// PlainTextFetcher rejects text/markdown, so its Markdown is labelled text/plain.
const PlainTextFetcher = "ChatGPT-User"

// The values of Vary: at a page's address and on a 404, at a Markdown file's, and on other text.
const (
	VaryNegotiated = "Accept, Accept-Encoding, User-Agent"
	VaryMarkdown   = "Accept-Encoding, User-Agent"
	VaryCompressed = "Accept-Encoding"
)

// The values of Cache-Control.
const (
	CacheDefault = "public, max-age=0, must-revalidate"
	// CachePrivate is for every form but HTML at a page's address: some CDNs ignore Vary, and
	// would hand a stored twin to a browser.
	CachePrivate = "private, max-age=0, must-revalidate"
	// CacheImmutable is for the files in ImmutableDir, which have their hash in their name.
	CacheImmutable = "public, max-age=31536000, immutable"
)

// ImmutableDir is the folder of the theme's files.
const ImmutableDir = "_theme/"

// A Header is a response header.
type Header struct{ Name, Value string }

// SecurityHeaders returns what every answer carries. Scripts, styles and images are left alone,
// since an author's page may hold any.
func SecurityHeaders() []Header {
	return []Header{
		{"X-Content-Type-Options", "nosniff"},
		{"Referrer-Policy", "strict-origin-when-cross-origin"},
		{"Content-Security-Policy", "object-src 'self'; base-uri 'self'; frame-ancestors 'self'"},
	}
}

// A MediaType is the Content-Type of the files with some extensions, which have no dot.
type MediaType struct {
	ContentType string
	Extensions  []string
}

// MediaTypes returns the types that sitegen fixes, so that they do not depend on a machine's table.
func MediaTypes() []MediaType {
	const utf8 = "; charset=utf-8"
	return []MediaType{
		{"text/html" + utf8, []string{"html", "htm"}},
		{"text/markdown" + utf8, []string{"md", "mdx"}},
		{"application/json", []string{"json", "map"}},
		{"text/plain" + utf8, []string{"txt", "toml", "sh", "ps1"}},
		{"text/css" + utf8, []string{"css"}},
		{"text/javascript" + utf8, []string{"js", "mjs"}},
		{"text/csv" + utf8, []string{"csv"}},
		{"text/vtt" + utf8, []string{"vtt"}},
		{"application/xml", []string{"xml"}},
		{"application/atom+xml", []string{"atom"}},
		{"application/rss+xml", []string{"rss"}},
		{"application/yaml", []string{"yaml", "yml"}},
		{"application/manifest+json", []string{"webmanifest"}},
		{"application/wasm", []string{"wasm"}},
		{"application/pdf", []string{"pdf"}},
		{"application/zip", []string{"zip"}},
		{"application/gzip", []string{"gz", "tgz"}},
		{"image/svg+xml", []string{"svg"}},
		{"image/png", []string{"png"}},
		{"image/jpeg", []string{"jpg", "jpeg"}},
		{"image/gif", []string{"gif"}},
		{"image/webp", []string{"webp"}},
		{"image/avif", []string{"avif"}},
		{"image/x-icon", []string{"ico"}},
		{"font/woff2", []string{"woff2"}},
		{"font/woff", []string{"woff"}},
		{"font/ttf", []string{"ttf"}},
		{"font/otf", []string{"otf"}},
		{"video/mp4", []string{"mp4"}},
		{"video/webm", []string{"webm"}},
		{"video/quicktime", []string{"mov"}},
		{"audio/mpeg", []string{"mp3"}},
	}
}

// The API catalog of RFC 9727 is the one file whose type no extension tells.
const (
	APICatalog     = ".well-known/api-catalog"
	APICatalogType = `application/linkset+json; profile="https://www.rfc-editor.org/info/rfc9727"`
)

// ContentType returns the type of a file by its path, or "".
func ContentType(file string) string {
	if file == APICatalog {
		return APICatalogType
	}
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(file), "."))
	for _, mediaType := range MediaTypes() {
		if slices.Contains(mediaType.Extensions, extension) {
			return mediaType.ContentType
		}
	}
	return ""
}

// Compressible reports whether bodies of a type are worth compressing.
func Compressible(contentType string) bool {
	mediaType, _, _ := strings.Cut(contentType, ";")
	return strings.HasPrefix(mediaType, "text/") ||
		slices.ContainsFunc([]string{"json", "xml", "yaml", "wasm"}, func(end string) bool { return strings.HasSuffix(mediaType, end) })
}
