package draft

import (
	"fmt"
	"slices"

	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/internal/table/sheets"
	"elicit/model"
)

// roster drafts the one variable of a file of rosters.
func roster(o *sheets.Outline) (v model.VariableSpec, notes []string, err error) {
	place := func(l table.Level) string { return "at " + o.Where[l.Row] }
	values, notes := newTally(o.Levels).values(place)
	people := newTally(o.People)
	for _, person := range o.People {
		if meant := people.likelyMeant(person); meant != "" {
			notes = append(notes, fmt.Sprintf("%q %s has a row of its own: mend the cell if it means %q.", person.Text, place(person), meant))
		}
	}
	if values == nil {
		return v, nil, fault.Inputf("the rosters are empty").WithHint("give rosters that were worked")
	}
	v = model.VariableSpec{Name: "roster", Axes: []model.Axis{o.Rows, o.Days}, Domain: domainOf(values)}
	if !isNamed(v.Domain) { // A shift between two others need not exist.
		v.Domain.List = nil
		for _, value := range values {
			v.Domain.List = append(v.Domain.List, model.Literal{Number: int(value.Number)})
		}
	}
	switch {
	case o.ByShift && o.Off:
		v.Blank, v.Domain = "nobody", namesOf(values, "nobody")
	case o.ByShift:
	case !isNamed(v.Domain) && values[0].Text == "0": // Hours, or shifts by number.
		v.Blank = "0"
	case o.Off || isNamed(v.Domain) && len(o.Minutes) > 0:
		v.Blank, v.Domain = "off", namesOf(values, "off")
	case isNamed(v.Domain):
		notes = append(notes, "No cell is empty or says off. If one of the values is a day off, name it as the blank.")
	}
	if o.Rows.Left != nil {
		notes = append(notes, fmt.Sprintf("Taken to have left, and so given no shifts: %s. If they have not, delete them under left.", table.Listed(o.Rows.Left)))
	}
	minutes, lacking := map[string]int{}, []string(nil)
	for _, value := range values {
		if n, given := o.Minutes[value.Text]; given {
			minutes[value.Text] = n
		} else {
			lacking = append(lacking, value.Text)
		}
	}
	if len(minutes) > 0 && !o.ByShift {
		v.Weights = map[string]map[string]int{"minutes": minutes}
		if lacking != nil {
			notes = append(notes, fmt.Sprintf("The key gives no length for %s, which so count for no minutes.", table.Listed(lacking)))
		}
	} else if !o.ByShift && isNamed(v.Domain) && len(values) > 1 {
		notes = append(notes, "No key gives the shifts' lengths. If they differ, add them as weights, so that limits on hours can be learned.")
	}
	return v, slices.Concat(o.Notes, notes), nil
}
