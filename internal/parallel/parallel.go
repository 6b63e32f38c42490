// Package parallel runs the turns of a loop side by side.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls do with each number below n, on all cores, and returns when all calls have.
func For(n int, do func(i int)) { spread(n, runtime.GOMAXPROCS(0), do) }

// Each calls do with each item, up to atOnce at a time. It is for work that mostly waits.
func Each[T any](items []T, atOnce int, do func(T)) {
	spread(len(items), atOnce, func(i int) { do(items[i]) })
}

func spread(n, workers int, do func(i int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(n, workers) {
		group.Go(func() {
			for i := int(next.Add(1)); i <= n; i = int(next.Add(1)) {
				do(i - 1)
			}
		})
	}
	group.Wait()
}
