package hosts

import (
	"iter"

	"sitegen/internal/config"
	"sitegen/internal/diag"
)

// Limits warns where the published files, given with their sizes, pass nine tenths of a host's limit.
func Limits(host config.Host, sizes iter.Seq2[string, int64]) (problems diag.List) {
	const (
		cloudflareFiles = 20_000
		cloudflareSize  = 25 << 20
		pagesTotal      = 1 << 30
	)
	near := func(n, limit int64) bool { return n > limit/10*9 }
	warn := func(hint, format string, args ...any) {
		problems.Add(diag.New(diag.Warning, diag.Pos{}, format, args...).WithHint(hint))
	}
	var files, total int64
	for path, size := range sizes {
		files, total = files+1, total+size
		if host == config.Cloudflare && near(size, cloudflareSize) {
			warn("make it smaller, or serve it from elsewhere; a file of its name in static/ replaces an index", "%s has %d MiB, and Cloudflare takes no file over 25 MiB", path, size>>20)
		}
	}
	if host == config.Cloudflare && near(files, cloudflareFiles) {
		warn("each page is three files, and the search index adds about one for every two pages", "the site has %d files; Cloudflare takes 20,000, or 100,000 on a paid plan", files)
	}
	if host == config.Static && near(total, pagesTotal) {
		warn("", "the site has %d MiB, and GitHub Pages takes 1 GiB", total>>20)
	}
	return problems
}
