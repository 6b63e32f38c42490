package wire

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

const (
	maxHead    = 300 << 10 // curl's
	maxCodings = 5         // curl's
)

// Codings is what a request that decodes offers.
const Codings = "deflate, gzip, br, zstd"

var errNotHTTP = errors.New("the answer is not HTTP/1")

func readHead(in *bufio.Reader) (*Response, error) {
	if start, err := in.Peek(len("HTTP/1.")); len(start) == 0 {
		return nil, err
	} else if string(start) != "HTTP/1."[:len(start)] {
		return nil, errNotHTTP
	}
	var head []byte
	for start := 0; ; {
		piece, err := in.ReadSlice('\n')
		if head = append(head, piece...); len(head) > maxHead {
			return nil, fmt.Errorf("the answer's head is larger than the limit of %d kB", maxHead>>10)
		}
		switch line := head[start:]; {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil:
			return nil, err
		case string(line) == "\r\n" || string(line) == "\n":
			return parseHead(string(head[:start]))
		default:
			start = len(head)
		}
	}
}

func parseHead(head string) (*Response, error) {
	head = strings.NewReplacer("\r\n ", " ", "\r\n\t", " ", "\n ", " ", "\n\t", " ", "\r\n", "\n").Replace(head)
	lines := strings.Split(strings.TrimSuffix(head, "\n"), "\n")
	protocol, rest, _ := strings.Cut(lines[0], " ")
	code, reason, _ := strings.Cut(rest, " ")
	status, _ := strconv.Atoi(code)
	if len(code) != 3 || status < 100 || protocol != "HTTP/1.1" && protocol != "HTTP/1.0" {
		return nil, errNotHTTP
	}
	if slices.ContainsFunc(lines[1:], func(line string) bool { return !strings.Contains(line, ":") }) {
		return nil, errors.New("the answer has a header line without a colon")
	}
	return &Response{Protocol: protocol, Status: status, Reason: reason, Header: lines[1:]}, nil
}

func unframe(in *bufio.Reader, r *Response) (io.Reader, error) {
	lengths := slices.Compact(r.Header.Values("content-length"))
	switch {
	case r.Status < 200 || r.Status == http.StatusNoContent || r.Status == http.StatusNotModified:
		return http.NoBody, nil
	case strings.HasSuffix(strings.ToLower(r.Header.Get("transfer-encoding")), "chunked"):
		return httputil.NewChunkedReader(in), nil
	case lengths == nil:
		return in, nil
	}
	length, err := strconv.ParseUint(lengths[0], 10, 63)
	if err != nil || len(lengths) > 1 {
		return nil, errors.New("the answer's content-length is not a number")
	}
	return &exactReader{io.LimitedReader{R: in, N: int64(length)}}, nil
}

// An exactReader fails where a body ends before its announced length.
type exactReader struct{ io.LimitedReader }

func (r *exactReader) Read(p []byte) (int, error) {
	n, err := r.LimitedReader.Read(p)
	if errors.Is(err, io.EOF) && r.N > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// decode undoes a list of content codings.
func decode(body io.Reader, list string) (io.Reader, error) {
	codings := strings.Fields(strings.ReplaceAll(strings.ToLower(list), ",", " "))
	if len(codings) > maxCodings {
		return nil, fmt.Errorf("the answer has more than %d content codings", maxCodings)
	}
	for _, coding := range slices.Backward(codings) {
		in := bufio.NewReader(body)
		start, err := in.Peek(1)
		if errors.Is(err, io.EOF) {
			return in, nil
		} else if err != nil {
			return nil, err
		}
		switch coding {
		case "identity", "none":
			body = in
		case "gzip", "x-gzip":
			body, err = gzip.NewReader(in)
		case "br":
			body = brotli.NewReader(in)
		case "zstd":
			body, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8<<20))
		case "deflate":
			if start[0]&0x0f == 8 {
				body, err = zlib.NewReader(in)
			} else { // some services leave out the zlib wrapper, and curl reads that too
				body = flate.NewReader(in)
			}
		default:
			err = errors.New("no such coding is known")
		}
		if err != nil {
			return nil, fmt.Errorf("the answer cannot be decoded as %.20q: %w", coding, err)
		}
	}
	return body, nil
}
