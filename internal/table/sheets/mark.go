package sheets

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"elicit/internal/table"
	"elicit/model"
)

// A Fault is a constraint that a solution breaks, and what to say of it.
type Fault struct {
	Solution   Solution
	Constraint model.Constraint
	Values     model.Assignment
	Text       string
}

// Faults returns a solution's breaches of a network, with no text. Whoever is away does not count towards a day's cover.
func (s Solution) Faults(network []model.Constraint) (faults []Fault) {
	for _, c := range network {
		judged := &s.Assignment
		if s.staffed != nil && s.oneDay(c) {
			judged = &s.staffed
		}
		if c.Rejects(*judged) {
			faults = append(faults, Fault{Solution: s, Constraint: c, Values: judged.On(c.Scope)})
		}
	}
	return faults
}

// Places returns the cells at fault: those of which any one could mend the breach, or else all that the constraint is about.
func (f Fault) Places(p *model.Problem) (places []Place) {
	const mostValues = 64
	a := slices.Clone(f.Values)
	var mending, all []Place
	for i, b := range a {
		place, ok := f.Solution.Place(b.Var)
		if !ok {
			continue
		}
		all = append(all, place)
		domain := p.Variables[b.Var].Domain
		for k := range min(domain.Len(), mostValues) {
			if a[i].Value = domain.At(k); !f.Constraint.Rejects(a) {
				mending = append(mending, place)
				break
			}
		}
		a[i].Value = b.Value
	}
	if mending == nil {
		return all
	}
	return mending
}

// Mark writes a file as a workbook in which the cells at fault are red, and a last sheet says why.
func Mark(w io.Writer, f *table.File, p *model.Problem, faults []Fault) error {
	book, err := f.Workbook()
	if err != nil {
		return err
	}
	list := "Breaches"
	for slices.ContainsFunc(book.GetSheetList(), func(name string) bool { return strings.EqualFold(name, list) }) {
		list += "+"
	}
	_, err = book.NewSheet(list)
	errs := []error{err, book.SetSheetRow(list, "A1", &[]string{"Sheet", "Cells", "Breach"}), book.SetColWidth(list, "B", "C", 60)}
	red := map[int]int{} // By a cell's own style.
	for i, fault := range faults {
		var sheet string
		var cells []string
		for _, place := range fault.Places(p) {
			sheet, cells = cmp.Or(place.Sheet, book.GetSheetName(0)), append(cells, place.Cell())
			errs = append(errs, redden(book, sheet, place.Cell(), red))
		}
		errs = append(errs, book.SetSheetRow(list, Place{Row: i + 2, Column: 1}.Cell(), &[]string{sheet, strings.Join(cells, " "), fault.Text}))
	}
	return cmp.Or(append(errs, save(w, book, marker))...)
}

func redden(book *excelize.File, sheet, cell string, red map[int]int) error {
	own, err := book.GetCellStyle(sheet, cell)
	if _, made := red[own]; !made && err == nil {
		style, unknown := book.GetStyle(own)
		if unknown != nil {
			style = &excelize.Style{}
		}
		style.Fill = fill("FF9999")
		red[own], err = book.NewStyle(style)
	}
	return cmp.Or(err, book.SetCellStyle(sheet, cell, cell, red[own]))
}

// Marked reports whether a file is as Mark left it.
func Marked(data []byte) bool { return savedBy(data, marker) }
