package measure

import (
	"net/http"
	"strings"
	"time"

	"sitegen/measure/curl"
)

var (
	// transient headers come and go with the way that an answer takes.
	transient = lazy(`^(age|alt-svc|connection|keep-alive|transfer-encoding|via|nel|report-to|reporting-endpoints|server-timing|` +
		`(x-)?(cache|cache-.+|served-by|timer|varnish|proxy-cache|.+-cache(-status)?)|cdn-(cache|cachedat|edge.*|pull.*|request.*|status|uid|proxyver)|` +
		`(cf|fly|akamai|x-amz-cf|x-vercel|x-nf|x-fastly|x-akamai|x-azure|x-msedge|x-envoy|x-github-edge|x-render|rndr)-.+)$`)
	// changing headers are part of an answer, but not their values.
	changing = lazy(`^(date|expires|last-modified|etag|traceparent|tracestate|b3|baggage|sentry-trace|x-b3-.+|x-amz-id-2|x-runtime|` +
		`x-cloud-trace-context|(x-)?ratelimit|.*-(nonce|timestamp|duration|elapsed|latency)(-ms)?|.*(request|req|trace|span|correlation|session|transaction|execution|apigw)[-_]?(id|uuid)|` +
		`.*(response|request|process|processing|execution|service)-(time|ms)(-ms)?|.*rate-?limit.*-(remaining|reset|used)(-.+)?)$`)
	changingPart = lazy(`(?i)\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|('nonce-|\bnonce="|\bboundary="?)[^'";]+|(; *expires=)[^;]+`)
)

// quiet masks what varies in any service's headers.
func (r *run) quiet(name, value string) string {
	if value == curl.Masked || strings.HasPrefix(strings.TrimSpace(value), "$") {
		return value
	}
	if isNoise(name) {
		return varies
	}
	for _, layout := range []string{http.TimeFormat, time.RFC3339} {
		// A date such as Sunset's is a fact. One that is about now is the time of the answer.
		if at, err := time.Parse(layout, value); err == nil && (name == "retry-after" || at.Sub(r.Now).Abs() < time.Hour) {
			return varies
		}
	}
	if len(value) < 16 {
		return value
	}
	return changingPart().ReplaceAllString(value, "$2$3"+varies)
}

func isNoise(name string) bool { return isTransient(name) || changing().MatchString(name) }

func isTransient(name string) bool { return name != "cache-control" && transient().MatchString(name) }
