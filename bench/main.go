// Bench times sitegen beside its peers, and prints each result as a ratio from one run.
//
//	source .ci/tools && go run ./bench [NAME…]
//
// With no name it runs every benchmark. A benchmark is an exported method of bench.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"slices"
	"strings"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := runAll(ctx, os.Args[1:])
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func runAll(ctx context.Context, wanted []string) error {
	var names []string
	methods := map[string]reflect.Method{}
	for method := range reflect.TypeFor[*bench]().Methods() {
		name := strings.ToLower(method.Name)
		names, methods[name] = append(names, name), method
	}
	if len(wanted) == 0 {
		wanted = names
	}
	work, err := os.MkdirTemp("", "sitegen-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	fmt.Printf("| work | sitegen | beside | ratio | target |\n|---|---|---|---|---|\n")
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			return fmt.Errorf("no benchmark %q; there are %s", name, strings.Join(names, ", "))
		}
		if err := runOne(ctx, work, methods[name]); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// runOne runs a benchmark, and ends the programs that it started.
func runOne(ctx context.Context, work string, method reflect.Method) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	b := &bench{ctx: ctx, work: work}
	defer func() {
		cancel()
		b.started.Wait()
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
	}()
	method.Func.Call([]reflect.Value{reflect.ValueOf(b)})
	return nil
}
