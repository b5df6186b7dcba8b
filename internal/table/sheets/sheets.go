// Package sheets reads solutions from spreadsheets in the layouts that people keep, and writes them back.
//
// A file is a table with a solution a row, or rosters. Rosters are read in four steps:
//
//  1. Each distinct cell is read as a label: what it may say about a day (labels.go).
//  2. Each layout comes down to blocks of who works what on which day (find.go, blocks.go). A grid is the lines under a run of
//     labels (header.go, dating.go, parts.go, grid.go), less those that do not draw on the same values as the rest (people.go),
//     and turned inside out if its cells hold the people (invert.go). A list's columns have parts (fields.go, list.go).
//  3. The blocks are joined into timelines, and cut into periods (periods.go).
//  4. With a problem, each period is laid over its roster (frame.go, rosters.go). With none, they outline one (survey.go).
package sheets

import (
	"cmp"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/internal/ui/words"
	"elicit/model"
)

// A Layout is how a file arranges its solutions.
type Layout string

// The layouts.
const (
	Rows   Layout = "rows"   // A whole solution a row.
	Across Layout = "across" // Days across.
	Down   Layout = "down"   // Days down.
	List   Layout = "list"   // A row for each shift that someone works.
)

// Options correct how a file is read. Whatever is left out is found from the file.
type Options struct {
	Layout Layout
	// Period is the number of days from one roster's start to the next's.
	Period int
	// Start is a day on which a roster starts, as 2027-02-01.
	Start string
	// Dates is "dmy" or "mdy": how to read 01/02/2027.
	Dates string
	// Skip names people, rows and sheets to leave out.
	Skip []string
	// Minutes gives the lengths of shifts, in place of the file's key. Only a draft uses them.
	Minutes map[string]int
}

func (o Options) check() error {
	switch _, dated := parseISO(o.Start); {
	case !slices.Contains([]Layout{"", Rows, Across, Down, List}, o.Layout):
		return fault.Inputf("%q is not a layout", o.Layout).WithHint("choose rows, across, down or list")
	case o.Period < 0 || o.Period > maxPeriod:
		return fault.Inputf("the period is %d days", o.Period).WithHint("give a number from 1 to %d", maxPeriod)
	case o.Start != "" && !dated:
		return fault.Inputf("the start %q is not a date", o.Start).WithHint("write it as 2027-02-01")
	case !slices.Contains([]string{"", dayFirst, monthFirst}, o.Dates):
		return fault.Inputf("%q is not an order of dates", o.Dates).WithHint("choose dmy for the day first, or mdy for the month first")
	}
	return nil
}

// A Reading says how a file was understood. Its options are those that were taken, given or not.
type Reading struct {
	Options
	Count int
	// People are the rosters' rows, or their shifts where ByShift says that the cells hold the people.
	People  []string
	ByShift bool
	Days    int
	// Notes tell of what was left aside or guessed.
	Notes []string

	noun string
}

// String says what was read: "24 rosters of 14 people by 14 days, with the days across, from 2026-03-02".
func (r Reading) String() string {
	if r.Layout == Rows {
		return words.Count(r.Count, "solution") + ", one a row"
	}
	s := fmt.Sprintf("%s of %s by %s, %s", words.Count(r.Count, "roster"), words.Count(len(r.People), r.noun), words.Count(r.Days, "day"),
		map[Layout]string{Across: "with the days across", Down: "with the days down", List: "with a row for each shift"}[r.Layout])
	if r.Start != "" {
		s += ", from " + r.Start
	}
	return s
}

// A Place is a cell of a file. Rows and columns count from 1.
type Place struct {
	Sheet       string
	Row, Column int
}

// Cell is the name that a spreadsheet gives the place, such as C7.
func (p Place) Cell() string {
	name, _ := excelize.CoordinatesToCellName(p.Column, p.Row) // A text file can be wider than there are names for.
	return name
}

func (p Place) file(name string) string {
	if p.Sheet == "" {
		return name
	}
	return name + "[" + p.Sheet + "]"
}

// In names the place's row as an error does: ward.csv:19, or ward.xlsx[March]:3.
func (p Place) In(file string) string { return fmt.Sprintf("%s:%d", p.file(file), p.Row) }

// Solutions are what a file holds for a problem.
type Solutions struct {
	Reading Reading
	All     iter.Seq[Solution]
}

// A Solution is a row or a roster. What the file does not say is unassigned.
type Solution struct {
	Assignment model.Assignment
	// At is where it starts, and Source says so: ward.csv:19, or ward.xlsx[March]:3.
	At       Place
	Source   string
	IsRoster bool
	// Partial says that it lacks cells, other than those of people who have left.
	Partial bool
	// Leave is the cells of a given roster that were read as leave. The assignment has them as the blank.
	Leave []model.Var
	// Name is "the roster from 2026-03-16", and Start that date. Both are empty where there are no dates.
	Name, Start string

	place func(model.Var) (Place, bool)
	// staffed is the assignment with whoever is away as off, and oneDay says whether a constraint is about a day's staff.
	staffed model.Assignment
	oneDay  func(model.Constraint) bool
}

// Place returns the cell that gave a variable its value. In a list, a day off has none.
func (s Solution) Place(v model.Var) (Place, bool) { return s.place(v) }

// Read reads a file's solutions of a problem. Rosters of other dates are lined up with its days by weekday.
func Read(f *table.File, p *model.Problem, o Options) (*Solutions, error) {
	return read(f, p, o, false)
}

// Given reads the one part-filled solution in a file. An empty cell is left open, whatever the problem's blank.
// Of several rosters, as in a year's leave, it takes the one on the options' or the problem's dates.
func Given(f *table.File, p *model.Problem, o Options) (Solution, Reading, error) {
	s, err := read(f, p, o, true)
	if err != nil {
		return Solution{}, Reading{}, err
	}
	all := slices.Collect(s.All)
	if f := frameOf(p); len(all) > 1 && f != nil && (o.Start != "" || f.dating == byDate) {
		start := cmp.Or(o.Start, f.start.String())
		all = slices.DeleteFunc(all, func(s Solution) bool { return s.Start != start })
		s.Reading.Notes = append(s.Reading.Notes, "Only the roster from "+start+" is completed; --start chooses another.")
	}
	if len(all) != 1 {
		return Solution{}, s.Reading, fault.Inputf("the file holds %s, where one is needed", s.Reading).At(f.Name, 0).
			WithHint("keep only the one to be completed, or name its first day with --start; a roster must start on the problem's first weekday, and be no longer than its days")
	}
	return all[0], s.Reading, nil
}

func read(f *table.File, p *model.Problem, o Options, open bool) (*Solutions, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	var notFlat error
	if cmp.Or(o.Layout, Rows) == Rows {
		t, err := f.Without(o.Skip).Table()
		var columns []int
		if err == nil {
			t.Open = open
			columns, err = t.Match(p)
		}
		if notFlat = err; err == nil {
			return readRows(t, p, columns)
		}
	}
	frame := frameOf(p)
	if frame == nil || o.Layout == Rows {
		return nil, cmp.Or(notFlat, errNoDays)
	}
	h, err := findHistory(f, o, frame)
	if h == nil || err != nil {
		return nil, cmp.Or(err, notFlat)
	}
	return h.solutions(open)
}

var errNoDays error = fault.Inputf("the problem has no axis of days to read rosters along").
	WithHint("name an axis of its array day, or label it with dates or weekdays")

func readRows(t *table.Table, p *model.Problem, columns []int) (*Solutions, error) {
	rows, err := t.Assignments(p, columns)
	if err != nil {
		return nil, err
	}
	prefix := filepath.Base(t.File) + ":"
	return &Solutions{Reading{Options: Options{Layout: Rows}, Count: t.Len()}, func(yield func(Solution) bool) {
		for line, a := range rows {
			place := func(v model.Var) (Place, bool) { return Place{t.Sheet, line, t.Place(columns[v])}, true }
			if !yield(Solution{Assignment: a, Partial: len(a) < len(columns), Source: prefix + strconv.Itoa(line), At: Place{t.Sheet, line, 1}, place: place}) {
				return
			}
		}
	}}, nil
}
