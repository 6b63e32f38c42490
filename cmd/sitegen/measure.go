package main

import "github.com/spf13/cobra"

func measureCommand() *cobra.Command { return &cobra.Command{Use: "measure"} }
