package build

import "context"

// Measuring says whether probes are sent, and with which grants. The zero value reads records only.
type Measuring struct {
	Preview bool // a probe without a record is marked on its page, and is no error
}

// Measured is what the probes of a run came to.
type Measured struct{}

// probeMemory keeps answers between runs, so that only edited probes are sent again.
type probeMemory struct{}

// measure fills r.shown from records or from the services, and adds their history to r.Site.Changes.
func (r *run) measure(ctx context.Context) {}
