package main

import (
	"github.com/spf13/pflag"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/preference/swaps"
)

// tableFlags say how to read tables of preferences: the one to learn from, and the one to test on.
type tableFlags struct {
	read     swaps.Options
	cut      float64
	testFile string
	// person is whose result to show, in place of the pooled one.
	person string

	test *swaps.Data
}

func (f *tableFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.read.Score, "score", "", "the `COLUMN` that rates each row")
	flags.StringSliceVar(&f.read.Order, "order", nil, "the ratings' `LABELS`, from worst to best, if they are not numbers")
	flags.StringVar(&f.read.Rank, "rank", "", "the `COLUMN` that ranks each row, 1 first")
	flags.StringVar(&f.read.Choice, "choice", "", "the `COLUMN` that marks the chosen row, or holds the chosen option's label")
	flags.StringVar(&f.read.Task, "task", "", "compare only rows with the same value in `COLUMN`")
	flags.StringVar(&f.read.Person, "person", "", "give each person in `COLUMN` a model of their own")
	flags.StringVar(&f.person, "for", "", "show and write the net of the person `NAME`")
	flags.StringSliceVar(&f.read.Keep, "keep", nil, "take `COLUMNS` as attributes, although they look like ids or dates")
	flags.StringSliceVar(&f.read.Ignore, "ignore", nil, "leave out `COLUMNS`, such as ids and comments")
	flags.Float64Var(&f.cut, "cut", 0, "make attribute values above `T` 1, and the others 0")
	flags.StringVar(&f.testFile, "test", "", "report the net's accuracy on `TABLE`")
}

func (f *tableFlags) options(app *app) swaps.Options {
	options := f.read
	if app.origins.Given("cut") {
		options.Cut = &f.cut
	}
	return options
}

// onlyForTest refuses flags about a table where none is read.
func (f *tableFlags) onlyForTest(app *app) error {
	if f.testFile != "" {
		return nil
	}
	return app.refuse("applies only to a table", "score", "order", "rank", "choice", "task", "person", "keep", "ignore", "cut")
}

// readTest reads the test table, if there is one and it is not yet read, with the columns of the data to learn from.
func (f *tableFlags) readTest(app *app, data *swaps.Data) (err error) {
	if f.testFile != "" && f.test == nil {
		f.test, err = data.ReadTest(f.testFile, f.options(app))
	}
	return err
}

// accuracy is nil without a test table.
func (f *tableFlags) accuracy(app *app, result *audit.PreferenceResult) (*events.Accuracy, error) {
	if result == nil {
		return nil, app.refuse("applies only to preferences", "test")
	}
	var err error
	if f.testFile != "" && f.test == nil {
		f.test, err = result.ReadTest(f.testFile, f.options(app))
	}
	if f.test == nil {
		return nil, err
	}
	accuracy, err := result.Test(f.test)
	if err != nil {
		return nil, err
	}
	return &accuracy, nil
}

// personal returns the result for the person that --for names, if it names one.
func (f *tableFlags) personal(app *app, result *audit.Result) (*audit.Result, error) {
	if result.Preferences == nil {
		return result, app.refuse("applies only to preferences", "for")
	} else if f.person == "" || !result.Finished {
		return result, nil
	}
	own := *result
	var err error
	own.Preferences, err = result.Preferences.For(f.person)
	return &own, err
}
