// Sitegen turns a folder of Markdown into a site for people and for programs, and measures what
// the site says about an HTTP service. This package holds the flags, the printing and the exit status.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"sitegen/internal/version"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal a second one ends the program at once.
	context.AfterFunc(ctx, stop)
	command, err := rootCommand().ExecuteContextC(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok {
		os.Exit(int(status))
	} else if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", command.CommandPath(), err)
		os.Exit(2)
	}
}

// An exitStatus ends a command that has already said what is wrong. Any other error is status 2.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "sitegen",
		Long: `sitegen turns a folder of Markdown into a site for people and for programs,
and measures what the site says about an HTTP service.

Exit status: 0 fine; 1 drift, a broken expectation or a failed check;
2 a mistake in pages, config or flags; 3 a target did not answer.`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetUsageFunc(plainSwitches(root.UsageFunc()))
	root.SetFlagErrorFunc(explainFlag)
	root.AddCommand(buildCommand(), serveCommand(), measureCommand(), checkCommand(), initCommand(), inspectCommand())
	return root
}
