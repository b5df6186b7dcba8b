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
	if err := r.layOut(); err != nil || r.unreadable != nil {
		return nil, cmp.Or(r.unreadable, err)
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
	// unreadable is the fault of the first column that was looked at in vain. It comes before whatever was concluded without that column.
	unreadable error
	// taken has the columns that are no attribute, and kept those that are.
	taken, kept    map[int]bool
	rating, person int
	attributes     []source

	// survey says that options are compared only within their tasks.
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

// An option is an outcome that the table offers. Its cells are in a row, on one side of each attribute.
type option struct {
	row, side           int32
	task, rating, label int32
}

// noSide is the side of an option that has no cells: "none of these".
const noSide = -1

// read stores the options that the layout has listed.
func (r *reader) read() (*Data, error) {
	n := len(r.attributes)
	if err := CheckLimits(make(model.Attributes, n)); err != nil {
		return nil, err.At(r.File, r.HeaderLine)
	}
	if r.survey && len(r.options) > MaxOptions {
		return nil, r.headerFault("the table has over %d options", MaxOptions).WithHint("learn from a sample of the tasks")
	}
	slices.SortStableFunc(r.options, func(a, b option) int { return cmp.Compare(a.task, b.task) })
	d := &Data{Reading: r.Reading, Incomplete: r.incomplete, cells: slices.Repeat([]uint16{absent}, n*len(r.options))}
	d.Reading.Columns = r.Header
	for attribute, s := range r.attributes {
		values, sides, err := r.values(s)
		if err != nil {
			return nil, err
		}
		d.Attributes = append(d.Attributes, model.Attribute{Name: s.name, Values: values})
		for i, o := range r.options {
			if o.side != noSide {
				d.cells[i*n+attribute] = uint16(sides[o.side][o.row]) // A missing cell becomes an absent one.
			}
		}
	}
	if r.survey {
		r.storeTasks(d)
	} else if err := r.storeRows(d); err != nil {
		return nil, err.At(r.File, r.HeaderLine)
	}
	if d.Rows() == 0 || !d.comparable() {
		return nil, r.nothingToCompare(d)
	}
	if !r.learning {
		return d, nil
	}
	return d, fault.Locate(d.Attributes.Validate(), r.File, r.HeaderLine)
}

// storeRows keeps the rated rows, or the pairs, that have no missing cell.
func (r *reader) storeRows(d *Data) *fault.Input {
	all, sides := d.cells, len(r.attributes[0].columns)
	d.Rated, d.cells = sides == 1, all[:0]
	for i := 0; i < len(r.options); i += sides {
		cells := all[i*len(r.attributes):][:sides*len(r.attributes)]
		if slices.Contains(cells, absent) {
			d.Incomplete++
			continue
		}
		if d.cells, d.lines = append(d.cells, cells...), append(d.lines, int32(r.Line(int(r.options[i].row)))); d.Rated {
			d.ratings = append(d.ratings, r.options[i].rating)
		}
	}
	if !d.Rated || d.Rows() == 0 {
		d.indexPairs()
		return nil
	}
	if err := Rankable(d.Attributes); err != nil {
		return err
	}
	d.sortRated()
	return d.indexRated()
}

// storeTasks keeps a survey's options with their tasks, people and labels.
func (r *reader) storeTasks(d *Data) {
	if r.attributes[len(r.attributes)-1].columns != nil { // Otherwise the labels are that attribute's values.
		d.Labels = r.labels
	}
	people, _ := r.groups(r.person)
	for _, o := range r.options {
		d.addOption(o.task, people[o.row], o.rating, min(o.label, int32(max(0, len(d.Labels)-1))), r.Line(int(o.row)))
	}
	if r.person != noColumn {
		levels, codes := r.distinct(r.person)
		for row, person := range people {
			if int(person) == len(d.People) {
				d.People = append(d.People, levels[codes[row]].Text)
			}
		}
	}
	if r.Choice != "" {
		r.blankNone(d)
	}
	d.dropUnused()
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
