package inspect

import (
	"context"
	"iter"
	"net/http"
	"net/url"

	"golang.org/x/sync/semaphore"

	"sitegen/internal/config"
)

const jobsPerOrigin = 8

// All inspects up to jobs endpoints at a time, and yields their reports in the order of urls.
// It stops early when ctx ends.
func All(ctx context.Context, clientFor func(url string) *http.Client, urls []string, jobs int) iter.Seq[Report] {
	return func(yield func(Report) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		reports, running, origins := make([]chan Report, len(urls)), semaphore.NewWeighted(int64(jobs)), map[string]*semaphore.Weighted{}
		for i, address := range urls {
			key := address
			if u, err := url.Parse(address); err == nil {
				key = config.Origin(u)
			}
			if origins[key] == nil {
				origins[key] = semaphore.NewWeighted(jobsPerOrigin)
			}
			reports[i] = make(chan Report, 1)
			// The origin's turn comes first, so that waiting for a slow origin holds up no other.
			turns := []*semaphore.Weighted{origins[key], running}
			go func() {
				defer close(reports[i])
				for _, turn := range turns {
					if turn.Acquire(ctx, 1) != nil {
						return
					}
					defer turn.Release(1)
				}
				reports[i] <- MCP(ctx, clientFor(address), address)
			}()
		}
		for _, pending := range reports {
			if report := <-pending; ctx.Err() != nil || !yield(report) {
				return
			}
		}
	}
}
