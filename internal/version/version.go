// Package version names this build of sitegen.
package version

import "runtime/debug"

// String returns the version that the Go toolchain stamped from the repository's tags, or "devel".
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
