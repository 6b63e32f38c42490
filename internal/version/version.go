// Package version names this build of sitegen.
package version

import (
	"crypto/rand"
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"sync"

	"github.com/zeebo/xxh3"
)

// String returns the version that the Go toolchain stamped from the repository's tags, or "devel".
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// Fingerprint differs between any two programs that might render a page differently, released or not.
var Fingerprint = sync.OnceValue(func() string {
	path, _ := os.Executable()
	program, err := os.Open(path)
	if err != nil {
		return rand.Text()
	}
	defer program.Close()
	// Go writes a hash of the whole program near its start.
	head, _ := io.ReadAll(io.LimitReader(program, 32<<10))
	return strconv.FormatUint(xxh3.Hash(head), 36)
})
