package serve

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"sitegen/internal/config"
	"sitegen/internal/memo"
	"sitegen/internal/negotiate"
	"sitegen/internal/output"
)

const (
	replyBudget   = 24 << 20 // bytes of prepared replies that a build keeps
	replyOverhead = 1500     // what a reply's headers take, roughly
	smallestZip   = 256
)

// A variant is one way to send one file.
type variant struct {
	file       string
	page       *output.Page   // nil unless the file is a form of one
	form       negotiate.Form // None for a file of any other type
	negotiated bool
}

// A reply is a variant in one encoding, with all its headers, ready to send again and again.
type reply struct {
	header http.Header
	body   []byte
	large  *output.Content // in place of body
}

func (b *build) serve(x *exchange, v variant) error {
	if !readOnly(x) {
		return nil
	}
	x.form = cmp.Or(v.form.String(), "file")
	accepted, ranged := x.header("Accept-Encoding"), x.header("Range") != ""
	if ranged { // a range counts the file's own bytes
		accepted = ""
	}
	encoding := negotiate.Encoding(accepted, true)
	key := v.form.String() + " " + strconv.FormatBool(v.negotiated) + " " + encoding + " " + v.file
	r, err := b.replies.Get(key, func() (*reply, int, error) { return b.prepare(v, encoding) })
	if err != nil {
		return err
	}
	header := x.Header()
	maps.Copy(header, r.header)
	switch {
	case r.large != nil:
		stream(x, r.large, negotiate.Encoding(accepted, false) == "gzip")
	case ranged || x.header("If-None-Match") != "" || x.header("If-Match") != "":
		http.ServeContent(x, x.request, "", time.Time{}, bytes.NewReader(r.body))
	default:
		x.writeWhole(r.body)
	}
	return nil
}

func (b *build) prepare(v variant, encoding string) (r *reply, size int, err error) {
	content, err := b.Open(v.file)
	if err != nil {
		return nil, 0, err
	}
	r = &reply{header: b.headers(v, content), body: content.Bytes}
	tag := content.Hash
	if v.form == negotiate.Text {
		tag += "-text"
	}
	if content.Size >= output.LargestHeld {
		r.header.Set("Etag", `"`+tag+`"`)
		return &reply{header: r.header, large: content}, memo.Forget, nil
	}
	if b.id != "" && v.form == negotiate.HTML {
		r.body = withLiveScript(r.body, b.id)
		tag = strconv.FormatUint(xxh3.Hash(r.body), 16)
	}
	if encoding != "" && len(r.body) >= smallestZip && negotiate.Compressible(r.header.Get("Content-Type")) {
		r.body, tag = b.compress(r.body, encoding), tag+"-"+encoding
		r.header.Set("Content-Encoding", encoding)
	}
	r.header.Set("Etag", `"`+tag+`"`)
	r.header.Set("Content-Length", strconv.Itoa(len(r.body)))
	if content.Edited {
		return r, memo.Forget, nil
	}
	return r, cap(r.body) + replyOverhead, nil
}

// headers returns what does not depend on the encoding.
func (b *build) headers(v variant, content *output.Content) http.Header {
	contentType := cmp.Or(v.form.ContentType(), negotiate.ContentType(v.file))
	if contentType == "" {
		start, _ := io.ReadAll(io.LimitReader(content.Reader(), 512))
		contentType = http.DetectContentType(start)
	}
	header := http.Header{"Content-Type": {contentType}, "Accept-Ranges": {"bytes"}, "Cache-Control": {negotiate.CacheDefault}}
	if negotiate.Compressible(contentType) {
		header.Set("Vary", negotiate.VaryCompressed)
	}
	if !b.host.Negotiates() {
		return header
	}
	secure(header)
	if v.form != negotiate.HTML {
		header.Set("Access-Control-Allow-Origin", "*")
	}
	switch {
	case v.negotiated:
		header.Set("Vary", negotiate.VaryNegotiated)
		if v.form != negotiate.HTML {
			header.Set("Cache-Control", negotiate.CachePrivate)
		}
	case v.form == negotiate.Markdown, v.form == negotiate.Text:
		header.Set("Vary", negotiate.VaryMarkdown)
	case strings.HasPrefix(v.file, negotiate.ImmutableDir):
		header.Set("Cache-Control", negotiate.CacheImmutable)
	}
	switch {
	case v.page == nil || b.host != config.Sitegen:
	case v.form == negotiate.HTML:
		header.Set("Link", "<"+b.origin+b.href(v.page.Markdown)+`>; rel="alternate"; type="text/markdown", <`+
			b.origin+b.href(v.page.JSON)+`>; rel="alternate"; type="application/json"`)
	default:
		header.Set("Link", "<"+b.origin+b.href(v.page.Path)+`>; rel="canonical"`)
	}
	return header
}
