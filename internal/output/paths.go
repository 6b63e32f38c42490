package output

import (
	"io/fs"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sitegen/internal/diag"
)

// Check reports the files of the plan that cannot all be written, here or on another system.
func (p Plan) Check() diag.List {
	var problems diag.List
	taken := make(claims, len(p.Files))
	for _, file := range p.Files {
		problems.Add(taken.add(file)...)
	}
	return problems
}

func isLocal(path string) bool { return fs.ValidPath(path) && path != "." && filepath.IsLocal(path) }

// fold spells a path as macOS and Windows compare it.
func fold(path string) string { return strings.ToLower(norm.NFC.String(path)) }

// claims holds the files and folders of a site by their folded paths.
type claims map[string]claim

type claim struct {
	path   string
	folder bool
}

func (c claims) add(file File) diag.List {
	wrong := func(format string, args ...any) diag.List {
		return diag.List{diag.Wrong("rename the page or file that it comes from", format, args...)}
	}
	if top, _, _ := strings.Cut(file.Path, "/"); !isLocal(file.Path) || fold(top) == OwnDir && !file.Private {
		return wrong("%q cannot be the path of a published file", file.Path)
	}
	for this := (claim{path: file.Path}); ; {
		folded := fold(this.path)
		other, taken := c[folded]
		switch {
		case !taken:
			c[folded] = this
		case this.folder && other.folder:
			return nil
		case this.folder != other.folder:
			return wrong("%s would be both a file and a folder", this.path)
		case this.path == other.path:
			return wrong("two files would be written to %s", this.path)
		default:
			return wrong("%s and %s would be one file on macOS and Windows", other.path, this.path)
		}
		slash := strings.LastIndexByte(this.path, '/')
		if slash < 0 {
			return nil
		}
		this = claim{path: this.path[:slash], folder: true}
	}
}
