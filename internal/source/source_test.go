package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestReadText(t *testing.T) {
	top := t.TempDir()
	for name, text := range map[string]string{
		"outside.md": "x", "repo/.git/config": "x", "repo/.env.local": "x", "repo/shared.md": "a\nb\n",
		"repo/site/windows.md": "\uFEFFa\r\nb\r\n", "repo/site/utf16.md": "\xFF\xFEa\x00\n\x00b\x00\n\x00",
		"repo/site/latin1.md": "a\ncaf\xE9\n", "repo/site/large.md": string(make([]byte, 1<<20+1)),
	} {
		path := filepath.Join(top, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"in.md": "../shared.md", "out.md": "../../outside.md", "up": top, "secret.md": "../.env.local"} {
		if err := os.Symlink(target, filepath.Join(top, "repo/site", link)); err != nil {
			t.Skip(err)
		}
	}
	tree, err := Open(filepath.Join(top, "repo/site"))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]error{
		"windows.md": nil, "utf16.md": nil, "../shared.md": nil, "in.md": nil,
		"../../outside.md": ErrOutside, "out.md": ErrOutside, "up/outside.md": ErrOutside,
		"../.git/config": ErrPrivate, "../.GIT/config": ErrPrivate, "../.env.local": ErrPrivate, "secret.md": ErrPrivate,
		"large.md": ErrTooLarge, "none.md": fs.ErrNotExist,
	} {
		if text, err := tree.ReadText(name, 1<<20); !errors.Is(err, want) || want == nil && string(text) != "a\nb\n" {
			t.Errorf("%s: %q, %v; want %v", name, text, err, want)
		}
	}
	if _, err := tree.ReadText("latin1.md", 1<<20); err == nil || err.Error() != "line 2 is not UTF-8; save the file as UTF-8" {
		t.Errorf("latin1.md: %v", err)
	}
}
