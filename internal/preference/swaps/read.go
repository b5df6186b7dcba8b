package swaps

import (
	"math"
	"regexp"
	"slices"

	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/model"
)

// Options say how to read a table.
type Options struct {
	// Score names a rated table's rating column. It is empty for a table of pairs.
	Score string
	// Order lists the rating's labels, worst first. Without it, ratings are numbers.
	Order []string
	// Ignore names the columns to leave out.
	Ignore []string
	// Cut, if set, makes each numeric attribute 1 above it and 0 otherwise.
	Cut *float64
}

// ReadTable reads a rated table, or one of pairs, from a CSV file or a workbook.
func ReadTable(path string, options Options) (*Data, error) {
	t, err := table.Read(path)
	if err != nil {
		return nil, err
	}
	return fromTable(t, options)
}

// ParseTable is ReadTable for a file's content.
func ParseTable(file string, content []byte, options Options) (*Data, error) {
	t, err := table.Parse(file, content)
	if err != nil {
		return nil, err
	}
	return fromTable(t, options)
}

// ReadTest reads a table on which to test a net over these attributes, and leaves its other columns out.
// If it has pairs and no rating column, the options about ratings do not apply.
func ReadTest(path string, attributes model.Attributes, options Options) (*Data, error) {
	t, err := table.Read(path)
	if err != nil {
		return nil, err
	}
	if _, err := t.Column(options.Score); err != nil && slices.ContainsFunc(t.Header, pairHeading.MatchString) {
		options.Score, options.Order = "", nil
	}
	options.Ignore = nil
	r := reader{Table: t, Options: options}
	if err := r.layOut(); err != nil {
		return nil, err
	}
	all := r.attributes
	r.attributes = nil
	for _, a := range attributes {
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

func fromTable(t *table.Table, options Options) (*Data, error) {
	r := reader{Table: t, Options: options, learning: true}
	if err := r.layOut(); err != nil {
		return nil, err
	}
	return r.read()
}

// A reader turns a table's cells into data.
type reader struct {
	*table.Table
	Options
	// learning says that the table is not a test, so that a column that makes it useless is refused.
	learning   bool
	rating     int
	attributes []source
}

// A source is an attribute's column, or its better and its worse one.
type source struct {
	name    string
	columns []int
}

var pairHeading = regexp.MustCompile(`(?is)^(better|worse)\s*[._:\s-]\s*(.+)$`)

func (r *reader) headerFault(format string, args ...any) *fault.Input {
	return fault.Inputf(format, args...).At(r.File, r.HeaderLine)
}

// layOut decides what each column is.
func (r *reader) layOut() error {
	switch {
	case r.Len() > MaxRows:
		return r.headerFault("the table has over %d rows", MaxRows).WithHint("learn from a sample of them")
	case r.Cut != nil && math.IsNaN(*r.Cut):
		return fault.Inputf("the cut is not a number").WithHint("give --cut a number, such as 2")
	case r.Score != "":
		return r.layOutRated()
	case r.Order != nil:
		return fault.Inputf("--order ranks the labels of a rating column, and none is named").WithHint("name it with --score")
	case !slices.ContainsFunc(r.Header, pairHeading.MatchString):
		return r.headerFault("the table has no better.NAME and worse.NAME columns, and no rating column is named").
			WithHint("for a rated table, name it, as in --score %q", r.Header[len(r.Header)-1])
	}
	return r.layOutPairs()
}

func (r *reader) layOutRated() (err error) {
	if r.rating, err = r.Column(r.Score); err != nil {
		return err
	}
	left := map[int]bool{r.rating: true}
	for _, name := range r.Ignore {
		column, err := r.Column(name)
		if err != nil {
			return err
		}
		left[column] = true
	}
	for column, name := range r.Header {
		if !left[column] {
			r.attributes = append(r.attributes, source{name, []int{column}})
		}
	}
	return nil
}

// layOutPairs leaves out the columns that are neither better nor worse, since they describe no outcome.
func (r *reader) layOutPairs() error {
	const none = -1
	places := map[string]int{}
	for column, heading := range r.Header {
		match := pairHeading.FindStringSubmatch(heading)
		if match == nil {
			continue
		}
		key, side := table.Key(match[2]), slices.Index([]string{"better", "worse"}, table.Key(match[1]))
		if _, seen := places[key]; !seen {
			places[key], r.attributes = len(r.attributes), append(r.attributes, source{match[2], []int{none, none}})
		}
		columns := r.attributes[places[key]].columns
		if side < 0 || columns[side] != none {
			return r.headerFault("the column %q is too like another", heading).WithHint("rename one of them")
		}
		columns[side] = column
	}
	ignored := map[int]bool{}
	for _, name := range r.Ignore {
		if place, ok := places[table.Key(name)]; ok {
			ignored[slices.Max(r.attributes[place].columns)] = true
		} else if column, err := r.Column(name); err == nil {
			ignored[column] = true
		} else {
			return err
		}
	}
	r.attributes = slices.DeleteFunc(r.attributes, func(s source) bool { return ignored[s.columns[0]] || ignored[s.columns[1]] })
	for _, s := range r.attributes {
		if slices.Contains(s.columns, none) {
			return r.headerFault("the column %q has no partner", r.Header[slices.Max(s.columns)]).
				WithHint("each attribute has two columns, better.%[1]s and worse.%[1]s", model.Printable(s.name))
		}
	}
	return nil
}

func (r *reader) read() (*Data, error) {
	n := len(r.attributes)
	d := &Data{Rated: r.Score != "", Attributes: make(model.Attributes, n)}
	if err := CheckLimits(d.Attributes); err != nil {
		return nil, err.At(r.File, r.HeaderLine)
	}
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
		d.sortRated()
		if err := d.indexRated(); err != nil {
			return nil, err.At(r.File, r.HeaderLine)
		}
	}
	if d.Rows() == 0 || !d.comparable() {
		return nil, r.nothingToCompare(d)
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
	case !d.Rated:
		return fault.Inputf("there is nothing to compare: in every row the better and the worse outcome are the same").At(r.File, 0).
			WithHint("check that the columns in which they differ are not left out, and that --cut leaves them different")
	}
	return fault.Inputf("there is nothing to compare: no two rows differ in exactly one attribute and in their rating").At(r.File, 0).
		WithHint("leave out ids, comments and minor columns with --ignore, or make numbers two-valued with --cut")
}
