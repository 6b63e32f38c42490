package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sitegen/internal/diag"
)

// dirArg returns the DIR argument.
func dirArg(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}

// explainFlag adds the nearest flag, or the way to the help, to a flag's error.
func explainFlag(command *cobra.Command, err error) error {
	hint := fmt.Sprintf("see %s --help", command.CommandPath())
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if near := diag.Nearest(unknown.GetSpecifiedName(), names); near != "" {
			hint = "did you mean --" + near + "?"
		}
	}
	return diag.Wrong(hint, "%v", err)
}

// plainSwitches lists a switch as --watch, where pflag writes --watch[=true|false].
func plainSwitches(usage func(*cobra.Command) error) func(*cobra.Command) error {
	return func(command *cobra.Command) error {
		const values = "[=true|false]"
		var text strings.Builder
		out := command.OutOrStderr()
		command.SetOut(&text)
		defer command.SetOut(out)
		err := usage(command)
		fmt.Fprint(out, strings.ReplaceAll(text.String(), values, strings.Repeat(" ", len(values))))
		return err
	}
}
