package main

import (
	"github.com/spf13/pflag"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// tableFlags say how to read tables of preferences: the one to learn from, and the one to test on.
type tableFlags struct {
	read     swaps.Options
	cut      float64
	testFile string

	test *swaps.Data
}

func (f *tableFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.read.Score, "score", "", "the `COLUMN` that rates each row")
	flags.StringSliceVar(&f.read.Order, "order", nil, "the ratings' `LABELS`, from worst to best, if they are not numbers")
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
	return app.refuse("applies only to a table", "score", "order", "ignore", "cut")
}

// readTest reads the test table, if there is one and it is not yet read, with the columns of these attributes.
func (f *tableFlags) readTest(app *app, attributes model.Attributes) (err error) {
	if f.testFile != "" && f.test == nil {
		f.test, err = swaps.ReadTest(f.testFile, attributes, f.options(app))
	}
	return err
}

// accuracy is nil without a test table.
func (f *tableFlags) accuracy(app *app, result *audit.PreferenceResult) (*events.Accuracy, error) {
	if result == nil {
		return nil, app.refuse("applies only to preferences", "test")
	}
	if err := f.readTest(app, result.Net.Attributes); err != nil || f.test == nil {
		return nil, err
	}
	return new(result.Test(f.test)), nil
}
