package main

import (
	"cmp"
	"os/user"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/oracle"
	"elicit/model"
)

const maxWorkers = 1024

// The flags that name an oracle.
const (
	flagTarget  = "target"
	flagCommand = "oracle-cmd"
	flagExec    = "oracle-exec"
)

// oracleFlags say what answers for this process, and in how many workers.
type oracleFlags struct {
	target, command, exec string
	options               oracle.Options
	workers               int

	// chosen is the flag that says who answers, once choose has run. It is empty where none does.
	chosen string
}

func (f *oracleFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.target, flagTarget, "", "answer from `FILE`: a constraint file, or a CP-net in XML")
	flags.StringVar(&f.command, flagCommand, "", "ask `CMD`, a long-running program that speaks JSON Lines")
	flags.StringVar(&f.exec, flagExec, "", "run `CMD` for each question: exit 0 is yes, and 10 is no")
	flags.IntVar(&f.options.NoExit, "no-exit", oracle.DefaultNoExit, "the exit `CODE` by which --oracle-exec says no")
	flags.DurationVar(&f.options.Timeout, "oracle-timeout", oracle.DefaultTimeout, "how long a program may take over one answer")
	flags.IntVar(&f.workers, "workers", 1, "run `N` workers in this process; a table gets one for each core by default")
}

// choose settles who answers, among the oracle flags and a command's own alternatives.
func (f *oracleFlags) choose(app *app, alternatives ...string) (err error) {
	if f.chosen, err = app.oneOf(append(alternatives, flagTarget, flagCommand, flagExec)...); err != nil {
		return err
	}
	values := map[string]string{flagTarget: f.target, flagCommand: f.command, flagExec: f.exec}
	if value, isOracle := values[f.chosen]; isOracle && strings.TrimSpace(value) == "" {
		return fault.Inputf("--%s is empty", f.chosen).WithHint("give it a value, or leave it out")
	}
	if f.options.Timeout <= 0 {
		return fault.Inputf("--oracle-timeout is %s", f.options.Timeout).WithHint("give a time above zero, such as 30s")
	}
	if f.chosen != flagExec {
		err = app.refuse("applies only to --oracle-exec", "no-exit")
	}
	return cmp.Or(err, within("no-exit", f.options.NoExit, 1, 255), within("workers", f.workers, 0, maxWorkers))
}

// build returns an oracle for each worker, or none if no oracle flag was chosen.
func (f *oracleFlags) build(problem *model.Problem, subject events.Subject) ([]oracle.Oracle, error) {
	if f.chosen == flagTarget {
		target, err := oracle.Target(problem, subject, f.target)
		return f.shared(target), err
	}
	var oracles []oracle.Oracle
	for range f.workers {
		switch f.chosen {
		case flagCommand:
			oracles = append(oracles, oracle.Command(f.command, f.options))
		case flagExec:
			oracles = append(oracles, oracle.Exec(f.exec, f.options))
		}
	}
	return oracles, nil
}

// shared gives one oracle to every worker.
func (f *oracleFlags) shared(o oracle.Oracle) []oracle.Oracle {
	return slices.Repeat([]oracle.Oracle{o}, f.workers)
}

func addNameFlag(flags *pflag.FlagSet, name *string) {
	flags.StringVar(name, "name", "", "your `NAME` in the log (default your login name)")
}

// personName is how the log names the person at this terminal.
func personName(given string) string {
	if given != "" {
		return given
	}
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return "terminal"
}
