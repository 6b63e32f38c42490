// Package highlight colours code with a few CSS classes.
package highlight

// A Highlighter remembers lexers. It is safe for concurrent use.
type Highlighter struct{}

// New returns a highlighter.
func New() *Highlighter { return &Highlighter{} }
