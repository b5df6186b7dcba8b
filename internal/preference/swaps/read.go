package swaps

import (
	"cmp"
	"regexp"
	"slices"

	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/internal/text"
	"elicit/model"
)

// ReadTable reads preferences from a CSV file, a workbook or one of PrefLib's files.
func ReadTable(path string, options Options) (*Data, error) {
	content, err := text.ReadFile(path, table.MaxBytes)
	if err != nil {
		return nil, err
	}
	return ParseTable(path, content, options)
}

// ParseTable is ReadTable for a file's content.
func ParseTable(file string, content []byte, options Options) (*Data, error) {
	if isPrefLib(file) {
		return parsePrefLib(file, content)
	}
	t, err := table.Parse(file, content)
	if err != nil {
		return nil, err
	}
	r := reader{Table: t, Reading: Reading{Options: options}, learning: true, kept: map[int]bool{}}
	if err := r.layOut(); err != nil {
		return nil, err
	}
	return r.read()
}

// ReadTest reads a table on which to test what was learned from d, and leaves its other columns out. Unless the options
// say otherwise it is read as d was, as far as it has the same columns.
func (d *Data) ReadTest(path string, options Options) (*Data, error) {
	if isPrefLib(path) && d.Reading.Layout == PrefLibFile {
		return ReadTable(path, options)
	}
	t, err := table.Read(path)
	if err != nil {
		return nil, err
	}
	if options.Score+options.Rank+options.Choice == "" {
		options.Score, options.Rank, options.Choice, options.Order = d.Reading.Score, d.Reading.Rank, d.Reading.Choice, d.Reading.Order
	} else if options.Score == d.Reading.Choice {
		options.Score, options.Choice = "", options.Score
	}
	options.Task, options.Person, options.Cut = cmp.Or(options.Task, d.Reading.Task), cmp.Or(options.Person, d.Reading.Person), cmp.Or(options.Cut, d.Reading.Cut)
	if _, err := t.Column(options.Score + options.Rank + options.Choice); err != nil && slices.ContainsFunc(t.Header, pairHeading.MatchString) {
		options = Options{Person: options.Person, Cut: options.Cut}
	}
	if _, err := t.Column(options.Person); err != nil {
		options.Person = "" // Other people are predicted by the population.
	}
	options.Ignore, options.Keep = nil, nil
	r := reader{Table: t, Reading: Reading{Options: options, Declined: d.Reading.Declined}, survey: d.Survey(), kept: map[int]bool{}}
	for _, a := range d.Attributes {
		if column, err := t.Column(a.Name); err == nil {
			r.kept[column] = true
		}
	}
	if err := r.layOut(); err != nil {
		return nil, err
	}
	all := r.attributes
	r.attributes = nil
	for _, a := range d.Attributes {
		i := slices.IndexFunc(all, func(s source) bool { return s.name == a.Name })
		if i < 0 {
			i = slices.IndexFunc(all, func(s source) bool { return table.Key(s.name) == table.Key(a.Name) })
		}
		if i < 0 {
			return nil, r.headerFault("the test table has no column for %q", a.Name).WithHint("give it the columns of the table to learn from")
		}
		r.attributes = append(r.attributes, all[i])
	}
	return r.read()
}

// A reader turns a table's cells into data.
type reader struct {
	*table.Table
	Reading
	// learning says that the table is not a test, so that a column that makes it useless is refused.
	learning bool
	// taken has the columns that are no attribute, and kept those that are.
	taken, kept    map[int]bool
	rating, person int
	attributes     []source

	// survey says that rows are compared only within tasks, which options then lists.
	survey     bool
	options    []option
	incomplete int
	labels     []string
}

// A source is an attribute's column on each side: its only one, its better and its worse one, or one for each option.
// With no columns, its values are the options' labels, such as bus and train.
type source struct {
	name    string
	columns []int
}

var pairHeading = regexp.MustCompile(`(?is)^(better|worse)\s*[._:\s-]\s*(.+)$`)

func (r *reader) headerFault(format string, args ...any) *fault.Input {
	return fault.Inputf(format, args...).At(r.File, r.HeaderLine)
}

func (r *reader) read() (d *Data, err error) {
	if err := CheckLimits(make(model.Attributes, len(r.attributes))); err != nil {
		return nil, err.At(r.File, r.HeaderLine)
	}
	switch {
	case !r.survey:
		d, err = r.readRows()
	case len(r.options) > MaxOptions:
		return nil, r.headerFault("the table has over %d options", MaxOptions).WithHint("learn from a sample of the tasks")
	default:
		d, err = r.readOptions()
	}
	if err != nil {
		return nil, err
	}
	d.Reading = r.Reading
	d.Reading.Columns = r.Header
	if d.Rows() == 0 || !d.comparable() {
		return nil, r.nothingToCompare(d)
	}
	if d.Survey() && r.learning {
		return d, fault.Locate(d.Attributes.Validate(), r.File, r.HeaderLine)
	}
	return d, nil
}

func (r *reader) readRows() (*Data, error) {
	n := len(r.attributes)
	d := &Data{Rated: r.Score != "", Attributes: make(model.Attributes, n)}
	width := n * len(r.attributes[0].columns)
	d.cells = make([]uint16, r.Len()*width)
	incomplete := make([]bool, r.Len())
	for attribute, s := range r.attributes {
		values, sides, err := r.values(s)
		if err != nil {
			return nil, err
		}
		d.Attributes[attribute] = model.Attribute{Name: s.name, Values: values}
		for side, byRow := range sides {
			for row, value := range byRow {
				d.cells[row*width+side*n+attribute] = uint16(value)
				incomplete[row] = incomplete[row] || value == missing
			}
		}
	}
	if d.Rated {
		var err error
		if d.ratings, err = r.ratings(); err != nil {
			return nil, err
		}
	}
	r.keepComplete(d, incomplete)
	if !d.Rated {
		d.indexPairs()
	} else if d.Rows() > 0 {
		if err := Rankable(d.Attributes); err != nil {
			return nil, err.At(r.File, r.HeaderLine)
		}
		d.sortRated()
		if err := d.indexRated(); err != nil {
			return nil, err.At(r.File, r.HeaderLine)
		}
	}
	return d, nil
}

func (r *reader) keepComplete(d *Data, incomplete []bool) {
	width := len(d.cells) / r.Len()
	for row := range r.Len() {
		if incomplete[row] || d.Rated && d.ratings[row] == missing {
			d.Incomplete++
			continue
		}
		copy(d.cells[d.Rows()*width:], d.cells[row*width:(row+1)*width])
		if d.Rated {
			d.ratings[d.Rows()] = d.ratings[row]
		}
		d.lines = append(d.lines, int32(r.Line(row)))
	}
	d.cells, d.ratings = d.cells[:d.Rows()*width], d.ratings[:min(d.Rows(), len(d.ratings))]
}

func (r *reader) nothingToCompare(d *Data) *fault.Input {
	switch {
	case d.Rows() == 0:
		return fault.Inputf("there is nothing to compare: every row has a missing cell").At(r.File, 0).
			WithHint("fill them in, or leave their columns out with --ignore")
	case r.Layout == PairRows:
		return fault.Inputf("there is nothing to compare: in every row the better and the worse outcome are the same").At(r.File, 0).
			WithHint("check that the columns in which they differ are not left out, and that --cut leaves them different")
	}
	return fault.Inputf("there is nothing to compare: no option is preferred to a different one").At(r.File, 0).
		WithHint("check that the right columns say what was preferred, by whom and in which task")
}
