package serve

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"sitegen/internal/negotiate"
	"sitegen/internal/output"
)

const maxBody = 1 << 20

// An exchange is a request and the writer of its answer. It notes what the access log shows.
type exchange struct {
	http.ResponseWriter
	request *http.Request
	body    []byte
	preview bool

	// A door reads files on its own. If the build went stale meanwhile, its answer is withheld.
	doorOf   *output.Snapshot
	withheld bool

	status        int
	sent          int64
	form, channel string
}

// header returns a request header by its canonical name, with its lines joined.
func (x *exchange) header(name string) string {
	return strings.Join(x.request.Header[name], ",")
}

// readBody takes in the whole body, so that the request can be answered again by a later build.
func (x *exchange) readBody() bool {
	if x.request.ContentLength == 0 {
		return true
	}
	err := error(&http.MaxBytesError{})
	if x.request.ContentLength <= maxBody {
		x.body, err = io.ReadAll(http.MaxBytesReader(x.ResponseWriter, x.request.Body, maxBody))
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		x.Header().Set("Connection", "close")
		x.refuse(http.StatusRequestEntityTooLarge, "A request's body is limited to 1 MB.")
	} else if err != nil {
		x.refuse(http.StatusBadRequest, "The request's body did not arrive whole.")
	}
	return err == nil
}

func (x *exchange) enter(door http.Handler, snapshot *output.Snapshot) error {
	x.doorOf = snapshot
	if x.body != nil {
		x.request.Body = io.NopCloser(bytes.NewReader(x.body))
	}
	secure(x.Header())
	door.ServeHTTP(x, x.request)
	if x.withheld {
		return output.ErrStale
	}
	return nil
}

// reset forgets an answer of which nothing was sent.
func (x *exchange) reset() {
	clear(x.Header())
	x.doorOf, x.withheld, x.status = nil, false, 0
}

func (x *exchange) WriteHeader(status int) {
	if x.status != 0 {
		return
	}
	x.status = status
	if x.withheld = x.doorOf != nil && x.doorOf.Stale(); x.withheld {
		return
	}
	if x.preview {
		x.narrowOrigins()
	}
	if status == http.StatusPreconditionFailed { // ServeContent sends no body, yet leaves the length
		x.Header().Del("Content-Length")
	}
	x.ResponseWriter.WriteHeader(status)
}

func (x *exchange) Write(p []byte) (int, error) {
	if x.WriteHeader(http.StatusOK); x.withheld {
		return len(p), nil
	}
	n, err := x.ResponseWriter.Write(p)
	if x.request.Method == http.MethodHead {
		return n, err
	}
	// A large download gets as long as it needs, provided that it keeps moving.
	if (x.sent+int64(n))/writeStride > x.sent/writeStride {
		_ = http.NewResponseController(x.ResponseWriter).SetWriteDeadline(time.Now().Add(writeTimeout))
	}
	x.sent += int64(n)
	return n, err
}

func (x *exchange) Flush() {
	if x.WriteHeader(http.StatusOK); !x.withheld {
		_ = http.NewResponseController(x.ResponseWriter).Flush()
	}
}

func (x *exchange) Unwrap() http.ResponseWriter { return x.ResponseWriter }

// send answers with a body that is made for this request.
func (x *exchange) send(status int, contentType string, body []byte) {
	header := x.Header()
	secure(header)
	header.Set("Content-Type", contentType)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("Cache-Control", negotiate.CachePrivate)
	x.WriteHeader(status)
	_, _ = x.Write(body)
}

func (x *exchange) refuse(status int, why string) {
	x.send(status, negotiate.Text.ContentType(), []byte(why+"\n"))
}

func secure(header http.Header) {
	for _, h := range negotiate.SecurityHeaders() {
		header.Set(h.Name, h.Value)
	}
}

// log writes the access log's line. It leaves out the query, which holds what people search for.
func (x *exchange) log(logger *slog.Logger, start time.Time) {
	r := x.request
	if !logger.Enabled(r.Context(), slog.LevelInfo) {
		return
	}
	line := slog.NewRecord(start, slog.LevelInfo, "request", 0) // Logger.Info would walk the stack
	line.AddAttrs(
		slog.String("method", r.Method), slog.String("path", r.URL.Path), slog.Int("status", x.status),
		slog.String("form", x.form), slog.String("channel", x.channel), slog.Int64("bytes", x.sent),
		slog.Int64("micros", time.Since(start).Microseconds()),
		slog.String("remote", r.RemoteAddr), slog.String("agent", x.header("User-Agent")),
	)
	_ = logger.Handler().Handle(r.Context(), line)
}
