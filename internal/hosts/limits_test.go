package hosts

import (
	"strings"
	"testing"

	"sitegen/internal/config"
)

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		host  config.Host
		files int
		size  int64
		want  string
	}{
		{config.Cloudflare, 18_000, 1000, ""},
		{config.Cloudflare, 18_001, 1000, "the site has 18001 files"},
		{config.Cloudflare, 1, 22 << 20, ""},
		{config.Cloudflare, 1, 23 << 20, "llms-full.txt has 23 MiB"},
		{config.Static, 30_000, 1000, ""},
		{config.Static, 10, 100 << 20, "the site has 1000 MiB"},
		{config.Nginx, 30_000, 100 << 20, ""},
	} {
		problems := Limits(c.host, func(yield func(string, int64) bool) {
			for range c.files {
				yield("llms-full.txt", c.size)
			}
		})
		if len(problems) != min(len(c.want), 1) || c.want != "" && !strings.Contains(problems[0].Msg, c.want) || problems.Status() != 0 {
			t.Errorf("%d files of %d bytes on %s: %v, want %q", c.files, c.size, c.host, problems, c.want)
		}
	}
}
