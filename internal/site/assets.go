package site

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"
)

// file returns the destination of a file, named from the site's folder, if a page may have it published:
// any file among the pages, and from elsewhere in the repository only media that the page shows.
func (a *assembler) file(file string, embedded bool) destination {
	if published, ok := a.space.published[file]; ok {
		return destination{path: published}
	}
	if _, among := a.Layout.files[file]; among {
		return destination{file: file}
	}
	if _, among := a.Layout.files[path.Join(file, "index.html")]; among {
		return destination{file: path.Join(file, "index.html")}
	}
	if !embedded || !isMedia(file) {
		return destination{}
	}
	resolved, info, err := a.Tree.Resolve(file)
	if err != nil || !info.Mode().IsRegular() || !isMedia(filepath.ToSlash(resolved)) {
		return destination{}
	}
	return destination{file: file}
}

// staticPath returns the path of the static file that answers at an address, or "".
func (a *assembler) staticPath(name string) string {
	static := a.Layout.static
	return cmp.Or(static[name], static[path.Join(name, "index.html")], static[name+".html"]).Path
}

func isMedia(file string) bool {
	const media = " .apng .avif .bmp .gif .ico .jpeg .jpg .jxl .png .svg .tif .tiff .webp .flac .m4a .m4v .mov .mp3 .mp4 .oga .ogg .ogv .vtt .wav .webm "
	return strings.Contains(media, " "+strings.ToLower(path.Ext(file))+" ") && path.Base(file)[0] != '.'
}

// publish adds a file to the site and returns its path. A file among the pages keeps its name if that is free.
func (a *assembler) publish(file string) string {
	if published, ok := a.space.published[file]; ok {
		return published
	}
	asset, among := a.Layout.files[file]
	if !among {
		asset.File = file
	}
	// An index.json is where a twin goes when it has to move.
	if !among || path.Base(asset.Path) == "index.json" || !a.space.claim(asset.Path) {
		asset.Path = fmt.Sprintf("_assets/%012x/%s", xxh3.HashString(file)>>16, path.Base(file))
	}
	a.space.published[file], a.site.Assets = asset.Path, append(a.site.Assets, asset)
	return asset.Path
}
