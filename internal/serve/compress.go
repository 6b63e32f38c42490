package serve

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"

	"sitegen/internal/negotiate"
	"sitegen/internal/output"
)

// compressors are reused, since a new one is many times the size of a page.
type compressors struct{ brotli, gzip sync.Pool }

type compressor interface {
	io.WriteCloser
	Reset(io.Writer)
}

func (c *compressors) compress(body []byte, encoding string) []byte {
	pool := &c.gzip
	if encoding == "br" {
		pool = &c.brotli
	}
	w, reused := pool.Get().(compressor)
	if !reused && encoding == "br" {
		w = brotli.NewWriterOptions(nil, brotli.WriterOptions{Quality: 5, LGWin: 18})
	} else if !reused {
		w = gzip.NewWriter(nil)
	}
	defer pool.Put(w)
	var out bytes.Buffer
	w.Reset(&out)
	_, _ = w.Write(body) // a buffer takes all
	_ = w.Close()
	return bytes.Clone(out.Bytes())
}

// stream sends a file that is too large to prepare, and compresses it on the way.
func stream(x *exchange, content *output.Content, gzipped bool) {
	header := x.Header()
	if !gzipped || !negotiate.Compressible(header.Get("Content-Type")) {
		http.ServeContent(x, x.request, "", time.Time{}, content.Reader())
		return
	}
	header.Set("Etag", strings.TrimSuffix(header.Get("Etag"), `"`)+`-gzip"`)
	header.Set("Content-Encoding", "gzip")
	zipper, _ := gzip.NewWriterLevel(x, gzip.BestSpeed) // only an unknown level fails
	http.ServeContent(bodyWriter{x, zipper}, x.request, "", time.Time{}, content.Reader())
	if x.status == http.StatusOK && x.request.Method == http.MethodGet {
		_ = zipper.Close()
	}
}

// A bodyWriter is a response whose body takes another way.
type bodyWriter struct {
	http.ResponseWriter
	body io.Writer
}

func (w bodyWriter) Write(p []byte) (int, error) { return w.body.Write(p) }
