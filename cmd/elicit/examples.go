package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"elicit/examples"
	"elicit/internal/fault"
)

func newExamplesCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "examples [FOLDER]",
		Short: "List the built-in examples, or write their files to a folder",
		Example: `  elicit examples
  elicit examples tryout && elicit learn constraints tryout/puzzle.yaml --target tryout/puzzle.target`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 1 {
				return writeExamples(app, args[0])
			}
			var rows [][]string
			for _, e := range examples.All() {
				rows = append(rows, []string{fmt.Sprintf("elicit learn %s --example %s", e.Subject, e.Name), e.Summary})
			}
			return app.printTable(rows)
		},
	}
}

func writeExamples(app *app, folder string) error {
	err := os.CopyFS(folder, examples.Files)
	if errors.Is(err, fs.ErrExist) {
		return fault.Inputf("%v", err).WithHint("no file is ever replaced: name a new folder")
	}
	if err != nil {
		return fault.Inputf("cannot write the examples: %v", err).WithHint("name a folder that you can write to")
	}
	app.say("Wrote the examples to %s.", folder)
	return nil
}
