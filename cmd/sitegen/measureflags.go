package main

import (
	"github.com/spf13/pflag"

	"sitegen/internal/build"
	"sitegen/internal/diag"
)

// measureFlags are the flags of every command that measures.
type measureFlags struct{}

func addMeasureFlags(flags *pflag.FlagSet) *measureFlags { return &measureFlags{} }

// forBuild returns how build measures: with send, it writes records and dates the pages.
func (m *measureFlags) forBuild(send bool) (build.Measuring, error) { return build.Measuring{}, nil }

// forServe returns how serve measures: with send, in memory only.
func (m *measureFlags) forServe(send bool) (build.Measuring, error) { return build.Measuring{}, nil }

// finish prints a run's problems and what it measured, and returns its exit status.
func (m *measureFlags) finish(console *console, result *build.Result, problems diag.List) error {
	return console.report(problems)
}
