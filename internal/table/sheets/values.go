package sheets

import (
	"math"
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
	key    func() key
	values map[string]model.Value
}

// Cells that give no value. Someone who is away is neither at work nor having a day off.
const missing, away model.Value = math.MinInt, math.MinInt + 1

func (v *valueReader) solution(r *roster) (Solution, error) {
	f := v.frame
	s := Solution{Source: r.at.In(filepath.Base(v.file)), At: r.at, IsRoster: true, Partial: len(r.days) < len(f.offsets) || f.array.Len() < len(f.problem.Variables), oneDay: f.oneDay}
	if r.dating == byDate {
		s.Start = r.start.String()
		s.Name = "the roster from " + s.Start
	}
	blank, hasBlank := f.problem.Blank(f.array.First)
	places := make([]Place, f.array.Len())
	for row, vars := range f.vars {
		for _, i := range r.days {
			c := r.cells[row][i]
			value, err := v.value(c)
			switch {
			case err != nil:
				return s, err
			case value > away:
				s.Assignment, places[vars[i]-f.array.First] = append(s.Assignment, model.Binding{Var: vars[i], Value: value}), c.at
				continue
			case value == away && hasBlank:
				s.staffed = append(s.staffed, model.Binding{Var: vars[i], Value: blank})
			}
			s.Partial = s.Partial || !f.left[vars[i]]
		}
	}
	if s.Assignment.Sort(); s.staffed != nil {
		s.staffed = append(s.staffed, s.Assignment...)
		s.staffed.Sort()
	}
	s.place = func(v model.Var) (Place, bool) {
		if i := int(v - f.array.First); i >= 0 && i < len(places) {
			return places[i], places[i].Row != 0
		}
		return Place{}, false
	}
	return s, nil
}

func (v *valueReader) value(c cell) (model.Value, error) {
	if !c.known {
		return away, nil
	}
	value, known := v.values[c.text]
	if !known {
		if value, known = v.parse(c.text); !known {
			return 0, c.at.fault(v.file, "%q in %s is not a value of %s", text.Clip(c.text), c.at.Cell(), v.frame.array.Name).
				WithHint("its values are %s: mend the cell, or add to the problem's domain", v.frame.problem.Variables[v.frame.array.First].Domain)
		}
		v.values[c.text] = value
	}
	return value, nil
}

// parse reads a cell's text. Another word for a day off is the blank, and so is leave in a roster that is yet to be made.
func (v *valueReader) parse(cell string) (model.Value, bool) {
	p, first := v.frame.problem, v.frame.array.First
	blank, hasBlank := p.Blank(first)
	value, err := table.ParseValue(p, first, cell)
	switch domain := p.Variables[first].Domain; {
	case cell == "" && (v.open || !hasBlank), err != nil && table.Missing(cell) && !isOff(cell):
		return missing, true
	case err == nil:
		return value, true
	case cell == "" || isOff(cell):
		return blank, hasBlank
	case cell == anyShift && domain.Len() == 2:
		return domain.At(0) + domain.At(1) - blank, hasBlank
	case !v.key().leave[identity(cell)]:
		return 0, false
	case v.open && hasBlank:
		v.note("%q is read as %s.", cell, p.Literal(first, blank))
		return blank, true
	}
	v.note("%q is read as leave, which is neither a shift nor a day off. If it is a shift, add it to the domain.", cell)
	return away, !v.open
}
