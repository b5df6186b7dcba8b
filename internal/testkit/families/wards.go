package families

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"elicit/model"
)

// A Ward is a rostering problem in the manner of Curtois and Qu's benchmark. Its target is each nurse's standing rules.
type Ward struct {
	Instance
	// Leave is the period's days off, as constraints.
	Leave []string
	// Cost charges for wishes that are not met, and for too few or too many on a shift.
	Cost []string

	days   int
	shifts []string
}

// NewWard has three contracts, and one to six shifts, of which the last of three or more is a longer night.
func NewWard(nurses, weeks, shifts int, seed uint64) Ward {
	w, rng := Ward{days: 7 * weeks, shifts: []string{"E", "D", "L", "T", "V", "W"}[:shifts]}, source(seed)
	w.Name = fmt.Sprintf("ward-%dx%dx%d", nurses, w.days, shifts)
	minutes, axes := map[string]int{}, []model.Axis{{Name: "nurse"}, {Name: "day"}}
	for _, shift := range w.shifts {
		minutes[shift] = 480
	}
	if shifts >= 3 {
		minutes[w.shifts[shifts-1]] = 600
	}
	for d := range w.days {
		axes[1].Labels = append(axes[1].Labels, time.Date(2027, 2, 1+d, 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
	}
	capacity := 0
	for n := range nurses {
		axes[0].Labels = append(axes[0].Labels, fmt.Sprint("N", n+1))
		most := []int{18, 18, 18, 14, 9}[n%5] * weeks / 4
		w.contract(n, most, minutes, rng)
		capacity += most
	}
	w.Variables = []model.VariableSpec{{
		Name: "roster", Axes: axes, Domain: model.Names(append([]string{"off"}, w.shifts...)...), Blank: "off",
		Weights: map[string]map[string]int{"minutes": minutes},
	}}
	for d := range w.days {
		for _, shift := range w.shifts {
			on := count(nurses, func(n int) string { return fmt.Sprintf("roster[%d][%d] == %q", n, d, shift) })
			wanted := int((0.6+0.75*rng.Float64())*float64(capacity)/float64(w.days*shifts) + 0.5)
			w.Cost = append(w.Cost, fmt.Sprintf("100 * max(0, %d - %s)", wanted, on), fmt.Sprintf("max(0, %s - %d)", on, wanted))
		}
	}
	return w
}

func (w *Ward) contract(n, most int, minutes map[string]int, rng *rand.Rand) {
	is := func(d int, op, value string) string { return fmt.Sprintf("roster[%d][%d] %s %q", n, d, op, value) }
	var total []string
	for s, shift := range w.shifts {
		worked := count(w.days, func(d int) string { return is(d, "==", shift) })
		total = append(total, fmt.Sprintf("%d * %s", minutes[shift], worked))
		if s > 1 && rng.IntN(2) == 0 {
			w.require("%s <= %d", worked, rng.IntN(3)*w.days/7)
		}
		for d := range w.days - 1 {
			for _, earlier := range w.shifts[:s] {
				w.require("%s || %s", is(d, "!=", shift), is(d+1, "!=", earlier))
			}
		}
	}
	w.require("%s <= %d", strings.Join(total, " + "), 480*most)
	w.require("%s >= %d", strings.Join(total, " + "), 480*(most-2))
	w.require("%s <= %d", count(w.days/7, func(week int) string { return is(7*week+5, "!=", "off") + " || " + is(7*week+6, "!=", "off") }), (w.days+7)/14)
	for d := range w.days {
		if d+5 < w.days {
			w.require("%s >= 1", count(6, func(k int) string { return is(d+k, "==", "off") }))
		}
		if d+2 < w.days {
			w.require("%s || %s || %s", is(d, "==", "off"), is(d+1, "!=", "off"), is(d+2, "==", "off"))
			w.require("%s || %s || %s", is(d, "!=", "off"), is(d+1, "==", "off"), is(d+2, "!=", "off"))
		}
		if d%14 == 0 {
			w.Leave = append(w.Leave, is(min(d+rng.IntN(14), w.days-1), "==", "off"))
		}
		if rng.IntN(4) == 0 {
			w.Cost = append(w.Cost, fmt.Sprintf("%d * count(%s)", 1+rng.IntN(3), is(d, []string{"!=", "!=", "=="}[rng.IntN(3)], w.shifts[rng.IntN(len(w.shifts))])))
		}
	}
}

func count(conditions int, condition func(i int) string) string {
	list := make([]string, conditions)
	for i := range list {
		list[i] = condition(i)
	}
	return "count(" + strings.Join(list, ", ") + ")"
}

// TinyWard has so few rosters that all can be tried: each nurse works at most three of five days, and each day is covered.
func TinyWard() Instance {
	const nurses, days = 2, 5
	in := Instance{Name: "tiny-ward", Variables: []model.VariableSpec{{
		Name: "roster", Shape: []int{nurses, days}, Axes: []model.Axis{{Name: "nurse"}, {Name: "day"}}, Domain: model.Names("off", "on"), Blank: "off",
	}}}
	on := func(n, d int) string { return fmt.Sprintf(`roster[%d][%d] == "on"`, n, d) }
	for n := range nurses {
		in.require("%s <= 3", count(days, func(d int) string { return on(n, d) }))
	}
	for d := range days {
		in.require("%s >= 1", count(nurses, func(n int) string { return on(n, d) }))
	}
	return in
}
