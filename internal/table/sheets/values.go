package sheets

import (
	"path/filepath"

	"elicit/internal/table"
	"elicit/internal/text"
	"elicit/model"
)

// A valueReader turns rosters' cells into the problem's values.
type valueReader struct {
	*history
	frame  *frame
	open   bool
	values map[string]model.Value
}

func (v *valueReader) solution(r *roster) (Solution, error) {
	f := v.frame
	s := Solution{Source: r.at.In(filepath.Base(v.file)), At: r.at, IsRoster: true}
	if r.dating == byDate {
		s.Start = r.start.String()
		s.Name = "the roster from " + s.Start
	}
	blank, hasBlank := f.problem.Blank(f.array.First)
	places := make([]Place, f.array.Len())
	for row, cells := range r.cells {
		for i, c := range cells {
			binding := model.Binding{Var: f.vars[row][i], Value: blank}
			switch {
			case c.filled() && !v.isMissing(c.text):
				var err error
				if binding.Value, err = v.value(c.entry); err != nil {
					return s, err
				}
			case c.filled() || !c.known || v.open || !hasBlank:
				continue
			}
			s.Assignment, places[binding.Var-f.array.First] = append(s.Assignment, binding), c.at
		}
	}
	s.Assignment.Sort()
	s.place = func(v model.Var) (Place, bool) {
		if i := int(v - f.array.First); i >= 0 && i < len(places) {
			return places[i], places[i].Row != 0
		}
		return Place{}, false
	}
	return s, nil
}

func (v *valueReader) isMissing(cell string) bool {
	_, isValue := v.frame.problem.Variables[v.frame.array.First].Domain.Parse(cell)
	return !isValue && table.Missing(cell) && !isOff(cell)
}

// value reads a cell. Another word for a day off is the blank, and so is leave in a roster that is yet to be made.
func (v *valueReader) value(e entry) (model.Value, error) {
	if value, known := v.values[e.text]; known {
		return value, nil
	}
	p, first := v.frame.problem, v.frame.array.First
	value, err := table.ParseValue(p, first, e.text)
	if blank, ok := p.Blank(first); err != nil && ok && (isOff(e.text) || v.open && isLeave(e.text)) {
		if value, err = blank, nil; !isOff(e.text) {
			v.note("%q is read as %s.", e.text, p.Literal(first, blank))
		}
	}
	domain := p.Variables[first].Domain
	if blank, ok := p.Blank(first); err != nil && ok && e.text == anyShift && domain.Len() == 2 {
		value, err = domain.At(0)+domain.At(1)-blank, nil
	}
	if err != nil {
		return 0, e.at.fault(v.file, "%q in %s is not a value of %s", text.Clip(e.text), e.at.Cell(), v.frame.array.Name).
			WithHint("its values are %s: mend the cell, or add to the problem's domain", domain)
	}
	v.values[e.text] = value
	return value, nil
}
