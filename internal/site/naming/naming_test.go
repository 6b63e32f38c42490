package naming

import "testing"

func TestTitle(t *testing.T) {
	for name, want := range map[string]string{
		"getting-started": "Getting started", "01-intro": "Intro", "003 - api_keys": "API keys", "2024-review": "2024 review",
		"2024-01-02": "2024-01-02", "1.2-notes": "1.2-notes", "v2": "v2", "iOS": "iOS", "package.json": "package.json", "--": "--", "": "",
	} {
		if got := Title(name); got != want {
			t.Errorf("Title(%q) = %q, want %q", name, got, want)
		}
	}
}
