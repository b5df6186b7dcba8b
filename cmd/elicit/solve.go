package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"elicit/internal/constraint/solve"
	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/internal/table/sheets"
	"elicit/internal/ui/terminal"
	"elicit/internal/ui/words"
	"elicit/model"
)

type solveFlags struct {
	count     int
	fixed     []string
	cost      string
	seed      uint64
	timeout   time.Duration
	json, csv bool
	sheets    solveSheets
}

func newSolveCommand(app *app) *cobra.Command {
	var f solveFlags
	cmd := &cobra.Command{
		Use:   "solve PROBLEM NETWORK",
		Short: "Find solutions of a constraint network",
		Long: `Find solutions of a constraint network, together with the problem's known constraints.
If it has none, show a minimal set of constraints in conflict, and exit 3.`,
		Example: `  elicit solve roster.yaml roster.txt
  elicit solve ward.yaml ward.txt --given leave.xlsx --minimize wishes.txt --out next.xlsx
  elicit solve roster.yaml roster.txt --fix 'roster[0][0]=2' --count 10 --csv`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error { return runSolve(cmd.Context(), app, args, f) },
	}
	flags := cmd.Flags()
	flags.IntVar(&f.count, "count", 1, "print at most `N` solutions; 0 prints them all")
	flags.StringArrayVar(&f.fixed, "fix", nil, "give a variable its value, as `NAME=VALUE`; repeat it for others")
	flags.StringVar(&f.cost, "minimize", "", "look for the cheapest solution; its cost is the sum of the expressions in `FILE`")
	flags.Uint64Var(&f.seed, "seed", 0, "another `N` gives other solutions first")
	flags.DurationVar(&f.timeout, "timeout", time.Minute, "give up after searching this long for one solution, or for the cheapest; 0 never does")
	flags.BoolVar(&f.json, "json", false, "print one JSON object a line")
	flags.BoolVar(&f.csv, "csv", false, "print a table with one solution a row")
	f.sheets.add(flags)
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	cmd.MarkFlagsMutuallyExclusive("minimize", "count")
	return cmd
}

func runSolve(ctx context.Context, app *app, files []string, f solveFlags) error {
	if f.count < 0 {
		return fault.Inputf("--count cannot be negative").WithHint("0 prints every solution")
	}
	problem, networks, err := readNetworks(files[0], files[1])
	if err != nil {
		return err
	}
	fixed, err := parseFixed(problem, f.fixed)
	if err != nil {
		return err
	}
	problem, given, err := f.sheets.prepare(app, append(files, f.cost), problem, fixed)
	if err != nil {
		return err
	}
	networks[0], given = sheets.WithoutLeavers(problem, f.sheets.allowForLeave(app, networks[0]), given)
	ctx, limit := withRenewableTimeout(ctx, f.timeout)
	defer limit.end()
	var outcome solve.Outcome
	if f.cost != "" {
		outcome, err = minimize(ctx, app, solve.Minimization{Problem: problem, Constraints: networks[0], Fixed: given}, f)
	} else {
		outcome, err = list(ctx, app, limit, problem, networks[0], given, f)
	}
	switch {
	case errors.Is(context.Cause(ctx), errTimedOut) && outcome == solve.Unknown:
		app.say("Stopped: %v passed without a solution or a proof that none is left. A longer --timeout may do.", f.timeout)
		return exitStopped
	case err != nil || outcome != solve.None:
		return err
	}
	limit.renew()
	return showConflict(ctx, app, problem, networks[0], given, fixed, f.sheets.leave)
}

// list writes solutions. The outcome is None if there was none at all, and Unknown if the list was cut short.
func list(ctx context.Context, app *app, limit renewableTimeout, problem *model.Problem, network []model.Constraint, given model.Assignment, f solveFlags) (solve.Outcome, error) {
	out := bufio.NewWriter(app.stdout)
	write, found := solutionWriter(app, out, problem, f), 0
	var failed error
	options := solve.Options{Fixed: given, Seed: f.seed, Budget: solve.Unlimited}
	outcome, err := solve.New(problem, network).Each(ctx, options, func(a model.Assignment) bool {
		limit.pause() // A slow reader is no slow search.
		defer limit.renew()
		f.sheets.keep(a)
		failed = write(found, a)
		found++
		return failed == nil && found != f.count
	})
	if err = errors.Join(err, failed, out.Flush(), f.sheets.save(app)); err == nil && outcome == solve.None && found > 0 {
		app.say("That is every solution: %d.", found)
		return solve.Found, nil
	}
	return outcome, err
}

// readNetworks reads a problem and constraint files. Each network includes the problem's known constraints.
func readNetworks(problemFile string, files ...string) (*model.Problem, [][]model.Constraint, error) {
	problem, err := model.ReadProblem(problemFile)
	if err != nil {
		return nil, nil, err
	}
	var networks [][]model.Constraint
	for _, file := range files {
		constraints, err := problem.ReadConstraints(file)
		if err != nil {
			return nil, nil, err
		}
		networks = append(networks, slices.Concat(problem.Known, constraints))
	}
	return problem, networks, nil
}

func parseFixed(problem *model.Problem, texts []string) (model.Assignment, error) {
	var fixed model.Assignment
	for _, text := range texts {
		name, literal, ok := strings.Cut(text, "=")
		if !ok {
			return nil, fault.Inputf("--fix %s gives no value", text).WithHint("write NAME=VALUE")
		}
		v, err := problem.Resolve(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		value, err := problem.ParseValue(v, strings.TrimSpace(literal))
		if err != nil {
			return nil, err
		}
		if _, repeated := fixed.Value(v); repeated {
			return nil, fault.Inputf("%s is fixed twice", problem.Label(v)).WithHint("give each variable one --fix")
		}
		fixed = append(fixed, model.Binding{Var: v, Value: value})
		fixed.Sort()
	}
	return fixed, nil
}

// solutionWriter returns what writes a solution, given how many came before it.
func solutionWriter(app *app, out io.Writer, problem *model.Problem, f solveFlags) func(int, model.Assignment) error {
	var line []byte
	switch {
	case f.json:
		return func(_ int, a model.Assignment) error {
			line = append(problem.Values(a).AppendJSON(line[:0]), '\n')
			_, err := out.Write(line)
			return err
		}
	case f.csv:
		return csvWriter(out, problem)
	}
	width := terminal.Width(app.stderr)
	return func(before int, a model.Assignment) error {
		_, err := fmt.Fprint(out, strings.Repeat("\n", min(before, 1)), terminal.Grid(problem, a, width))
		return err
	}
}

// showConflict explains why there is no solution. Of the given values, the fixed ones came from --fix.
func showConflict(ctx context.Context, app *app, problem *model.Problem, network []model.Constraint, given, fixed model.Assignment, leave []model.Var) error {
	conflict, err := solve.MinimalConflict(ctx, problem, network, solve.Options{Fixed: given})
	switch {
	case errors.Is(context.Cause(ctx), errTimedOut):
		app.say("There is no solution. A longer --timeout may find the constraints in conflict.")
		return exitCollapsed
	case err != nil:
		return err
	case conflict.Minimal:
		app.say("There is no solution. These cannot all hold, though any fewer can:")
	default:
		app.say("There is no solution. These cannot all hold, and perhaps not even fewer:")
	}
	for _, line := range app.style()(problem, conflict.Constraints) {
		app.say("  %s", line)
	}
	var cells model.Assignment
	for _, b := range conflict.Fixed {
		if slices.Contains(fixed, b) {
			app.say("  --fix %s=%s", problem.Label(b.Var), problem.Literal(b.Var, b.Value))
		} else {
			cells = append(cells, b)
		}
	}
	if cells != nil {
		app.say("  Given: %s", words.Values(problem, cells))
	}
	dayOff := func(b model.Binding) bool {
		blank, has := problem.Blank(b.Var)
		return has && b.Value == blank && !slices.Contains(leave, b.Var)
	}
	if slices.ContainsFunc(cells, dayOff) {
		app.say("Loosen one of the rules, or empty a given cell. If a day off is leave, write “leave” there: that lowers the person's minimums.")
	} else if cells != nil {
		app.say("Loosen one of the rules, or empty a given cell.")
	}
	return exitCollapsed
}

func csvWriter(out io.Writer, problem *model.Problem) func(int, model.Assignment) error {
	return func(before int, a model.Assignment) error {
		var header, row []string
		for _, v := range problem.Values(a) {
			header, row = append(header, v.Variable), append(row, v.Value.String())
		}
		if before == 0 {
			return table.Write(out, header, row)
		}
		return table.Write(out, row)
	}
}
