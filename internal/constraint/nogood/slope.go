package nogood

import (
	"slices"

	"elicit/model"
)

// A slope is a number's part in a sum: 1 if its high values are rejected, and -1 if its low ones are.
type slope struct {
	term, sign int
}

// slant returns the limit on a sum or a difference that a box's corner lies on, as "low <= high" does; or nil.
// Boxes alone would only make a staircase along it. The corner is moved as far as it goes each way, and half as far.
func (w *widening) slant() *model.Expr {
	var slopes []slope
	corner, flat := slices.Clone(w.task.cube), box{}
	for i, t := range w.box {
		switch lo, hi := t.ends(); {
		case t.domain.Named() || t.domain.Len() <= 2 || (lo == 0) == (hi == t.domain.Len()-1):
			flat = append(flat, t)
		case lo == 0:
			slopes, corner[i].Value = append(slopes, slope{i, -1}), t.domain.At(hi)
		default:
			slopes, corner[i].Value = append(slopes, slope{i, 1}), t.domain.At(lo)
		}
	}
	if len(slopes) < 2 {
		return nil
	}
	clause := model.Apply(model.OpOr, append(flat.escapes(w.problem), limit(slopes, corner))...)
	if slices.ContainsFunc(w.accepted.all, w.problem.MustConstrain(clause).Rejects) {
		return nil
	}
	for i := range slopes[1:] {
		reach := w.slide(corner, slopes[i], slopes[i+1]) + w.slide(corner, slopes[i+1], slopes[i])
		if reach < 2 || w.question != nil || w.err != nil {
			return nil
		}
	}
	return clause
}

// slide tests a corner with one number's share of the sum raised and another's lowered, and returns how far it could go.
func (w *widening) slide(corner model.Assignment, up, down slope) model.Value {
	room := func(s slope, sign int) model.Value {
		if domain := w.box[s.term].domain; sign*s.sign > 0 {
			return domain.Max() - corner[s.term].Value
		}
		return corner[s.term].Value - w.box[s.term].domain.Min()
	}
	reach := min(room(up, 1), room(down, -1))
	for _, by := range []model.Value{reach, reach / 2} {
		moved := slices.Clone(corner)
		moved[up.term].Value += by * up.sign
		moved[down.term].Value -= by * down.sign
		if by > 0 && w.box[up.term].domain.Has(moved[up.term].Value) && w.box[down.term].domain.Has(moved[down.term].Value) {
			w.rejects(moved)
		}
	}
	return reach
}

// limit says that a sum stays below what it is at a corner.
func limit(slopes []slope, corner model.Assignment) *model.Expr {
	sides, most := map[int]*model.Expr{}, model.Value(-1)
	for _, s := range slopes {
		if cell := model.Cell(corner[s.term].Var); sides[s.sign] == nil {
			sides[s.sign] = cell
		} else {
			sides[s.sign] = model.Apply(model.OpAdd, sides[s.sign], cell)
		}
		most += s.sign * corner[s.term].Value
	}
	switch left, right := sides[1], sides[-1]; {
	case left == nil:
		return model.Apply(model.OpGe, right, model.Number(-most))
	case right == nil:
		return model.Apply(model.OpLe, left, model.Number(most))
	case most == 0:
		return model.Apply(model.OpLe, left, right)
	case most < 0:
		return model.Apply(model.OpLe, model.Apply(model.OpAdd, left, model.Number(-most)), right)
	default:
		return model.Apply(model.OpLe, left, model.Apply(model.OpAdd, right, model.Number(most)))
	}
}
