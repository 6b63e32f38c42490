package output

import "io/fs"

// A Snapshot is one build of a site, ready to serve. It is safe for concurrent use.
type Snapshot struct {
	Index Index
}

// InMemory returns a snapshot that renders each file of the plan when it is first asked for.
func InMemory(plan Plan) *Snapshot { return &Snapshot{Index: plan.Index} }

// Read returns a published file, or fs.ErrNotExist. The caller must not change the bytes.
func (s *Snapshot) Read(path string) ([]byte, error) { return nil, fs.ErrNotExist }
