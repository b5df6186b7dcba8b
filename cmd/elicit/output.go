package main

import (
	"cmp"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/fault"
	"elicit/internal/ui/summary"
	"elicit/internal/ui/svg"
)

// outputFlags say what to do with an audited result.
type outputFlags struct {
	network, model, picture destination
	json                    bool
	table                   tableFlags
	// superseded says that the files hold this run's own result, which a correction has withdrawn.
	superseded bool
}

func (f *outputFlags) add(flags *pflag.FlagSet) {
	f.network, f.picture = destination{flag: "out", kind: resultFile}, destination{flag: "picture", kind: pictureFile}
	flags.StringVar(&f.network.path, "out", "", "write the network to `FILE`; a CP-net named *.xml is in GenCPnet's format")
	f.model = destination{flag: "model", kind: modelFile}
	flags.StringVar(&f.model.path, "model", "", "write the constraints to `FILE` as rules over axes, for problems of any size")
	flags.StringVar(&f.picture.path, "picture", "", "draw the network in `FILE`, as SVG")
	flags.BoolVar(&f.json, "json", false, "print the summary as one JSON object")
}

func (f *outputFlags) check(inputs []string, others ...destination) error {
	if path := f.picture.path; filepath.Ext(path) != "" && !hasExtension(path, ".svg") {
		return fault.Inputf("--picture writes SVG, which %s does not suggest", path).WithHint("give it a name that ends in .svg")
	}
	return checkDestinations(append(inputs, f.table.testFile), append(others, f.network, f.model, f.picture)...)
}

// expect narrows what --out may replace to a result of the session's subject.
func (f *outputFlags) expect(subject events.Subject) error {
	if f.network.kind = networkFile; subject == events.Preferences {
		f.network.kind = cpNetFile
		if f.model.path != "" {
			return fault.Inputf("--model writes constraints, and this session learns preferences").WithHint("write its CP-net with --out")
		}
	}
	return f.network.checkKind()
}

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

// present writes the result's files and prints its summary, even if a file fails.
func (f *outputFlags) present(app *app, result *audit.Result, took time.Duration) error {
	result, err := f.table.personal(app, result)
	if err != nil {
		return err
	}
	network, rules, drawing := f.network, f.model, f.picture
	if !f.superseded {
		network, rules, drawing = network.unlessKept(app, result), rules.unlessKept(app, result), drawing.unlessKept(app, result)
	}
	written := cmp.Or(
		network.write(func(w io.Writer) error { return result.WriteNetwork(w, hasExtension(network.path, ".xml")) }),
		rules.write(result.WriteModel),
		drawing.write(func(w io.Writer) error { return draw(w, result) }))

	accuracy, untested := f.table.accuracy(app, result.Preferences)
	outcome := summary.Summary{Result: result, Took: took, Test: accuracy, Style: app.style()}
	if written == nil {
		outcome.SavedTo = cmp.Or(network.path, rules.path)
	}
	if f.json {
		return cmp.Or(app.printJSON(outcome.Object()), written, untested)
	}
	return cmp.Or(outcome.Write(app.stdout), written, untested)
}

// unlessKept never lets an unfinished result replace a file.
func (d destination) unlessKept(app *app, result *audit.Result) destination {
	if result.Status != events.Stopped && result.Status != events.Collapsed || !d.taken() {
		return d
	}
	app.say("%s is left as it was, since the session has not converged.", d.path)
	return destination{}
}

func draw(w io.Writer, result *audit.Result) error {
	if result.Preferences != nil {
		return svg.CPNet(w, result.Preferences.Net)
	}
	return svg.Constraints(w, result.Constraints.Problem, result.Constraints.Network)
}

// ending is the error, if any, by which a command exits as its session did.
func ending(status events.Status) error {
	switch status {
	case events.Converged, events.Conjectured:
		return nil
	case events.Collapsed:
		return exitCollapsed
	}
	return exitStopped
}
